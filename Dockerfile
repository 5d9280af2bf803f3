FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts && rm -rf node_modules/@hookline

FROM node:24-bookworm-slim
WORKDIR /opt/hookline
COPY --from=build /source/package.json ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/dist dist
RUN ln -s /opt/hookline/dist/hookline.js /usr/local/bin/hookline && install -d -o node -g node /data

ENV NODE_ENV=production HOOKLINE_HOST=0.0.0.0 HOOKLINE_PORT=8420 HOOKLINE_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.HOOKLINE_PORT + '/healthz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["hookline"]
CMD ["serve"]
