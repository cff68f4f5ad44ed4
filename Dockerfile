# .ci/image.ts reads this file and performs its steps without Docker.
FROM node:24-bookworm-slim AS build
WORKDIR /build
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci --ignore-scripts
COPY src src
RUN npm run build

FROM node:24-bookworm-slim
ENV NODE_ENV=production HOST=0.0.0.0 TRACEGATE_DATA_DIR=/data
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --omit=optional --ignore-scripts
COPY drizzle drizzle
COPY public public
COPY templates templates
COPY --from=build /build/dist dist
RUN chmod +x dist/main.js && ln -s /app/dist/main.js /usr/local/bin/tracegate && install -d -o node -g node -m 700 /data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tracegate"]
CMD ["serve"]
