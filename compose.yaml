services:
  bertha:
    build:
      context: .
      dockerfile: Containerfile
    environment:
      # What invitations say. A container cannot see the machine's own address.
      BERTHA_PUBLIC_ADDRESS: localhost
      # BERTHA_PHRASE: blueberry grunt
      # Behind a proxy on this machine, add these two, and publish "127.0.0.1:8080:8080" below.
      # The proxy comes in from the network's gateway, and not from 127.0.0.1.
      # BERTHA_PUBLIC_URL: https://cards.example.org
      # BERTHA_TRUSTED_PROXY: 172.30.77.1
    ports:
      - "2222:2222"
      - "8080:8080"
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

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.77.0/24
          gateway: 172.30.77.1

volumes:
  games:
