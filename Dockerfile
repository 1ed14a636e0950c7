FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts
# Temporal ships its native part for five platforms, and both it and the SQLite driver keep their sources.
RUN cd node_modules \
  && find @temporalio/core-bridge/releases -mindepth 1 -maxdepth 1 ! -name "$(uname -m)-unknown-linux-gnu" -exec rm -r {} + \
  && rm -rf @temporalio/core-bridge/sdk-core better-sqlite3/deps better-sqlite3/build/Release/obj*

FROM node:22-bookworm-slim
# The Temporal worker checks TLS certificates against the system's roots.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/package.json
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/examples /app/examples
# A first start keeps the command's compiled code, where the user "node" could not write it.
RUN ln -s /app/dist/command/main.js /usr/local/bin/daybook \
  && daybook --version \
  && install --directory --owner node --group node --mode 700 /var/lib/daybook /data
USER node
ENV DAYBOOK_HOME=/var/lib/daybook
WORKDIR /data
ENTRYPOINT ["daybook"]
CMD ["worker"]
