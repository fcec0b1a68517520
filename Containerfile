FROM docker.io/library/python:3.11-slim

WORKDIR /build
COPY requirements/run.txt ./
RUN pip install --no-cache-dir -r run.txt
COPY pyproject.toml README.md ./
COPY src src
RUN pip install --no-cache-dir --no-deps .

# The one volume holds the games, the host key and the backups.
RUN useradd --uid 10001 --user-group bertha && install -d -m 700 -o bertha -g bertha /data
ENV BERTHA_DATA=/data
# Every visitor seems to come from the container's own private network.
ENV BERTHA_ONE_HOUSE=false
VOLUME /data
WORKDIR /data
USER 10001:10001

# SSH, and browsers.
EXPOSE 2222 8080
HEALTHCHECK --interval=30s --timeout=20s --start-period=60s CMD ["bertha", "admin", "health"]
STOPSIGNAL SIGTERM
CMD ["bertha", "serve"]
