# Tracegate with PostgreSQL. Put POSTGRES_PASSWORD, and PUBLIC_URL once there is a TLS proxy, in a file named .env.
services:
  tracegate:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://tracegate:${POSTGRES_PASSWORD:?set it in .env, in letters and digits}@database/tracegate
    ports:
      - 127.0.0.1:3000:3000
    # Long enough for a model run in flight to finish.
    stop_grace_period: 70s
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tracegate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tracegate]
      interval: 3s
      retries: 20

volumes:
  database:
