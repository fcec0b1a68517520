services:
  bertha:
    build:
      context: .
      dockerfile: Containerfile
    environment:
      # What invitations say. A container cannot see the machine's own address.
      BERTHA_PUBLIC_ADDRESS: localhost
      # BERTHA_PHRASE: blueberry grunt
      # For browsers, add these two and the second port:
      # BERTHA_WEB_PORT: 8080
      # BERTHA_PUBLIC_URL: http://cards.example.org:8080
    ports:
      - "2222:2222"
      # - "8080:8080"
    volumes:
      - games:/data
    # Repeated from the Containerfile, because Podman leaves it out of the images that it builds.
    healthcheck:
      test: ["CMD", "bertha", "admin", "health"]
      interval: 30s
      timeout: 20s
      start_period: 60s
    restart: unless-stopped
    init: true
    stop_grace_period: 15s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  games:
