# Runs realmctl beside the official AzerothCore services. Put this file next to the core's
# docker-compose.yml, or merge it into the override that you have. docs/connecting.md has the steps.
services:
  ac-worldserver:
    environment:
      AC_AZEROTH_AI_URL: http://realmctl:3000
      AC_AZEROTH_AI_TOKEN: ${ALE_BRIDGE_TOKEN:?copy the ALE_BRIDGE_TOKEN line from realmctl.env to .env}
      # A reload while the bridge has a request in flight can crash the server.
      AC_ALE_AUTO_RELOAD: "0"
    volumes:
      - ./lua_scripts:/azerothcore/lua_scripts:ro
      # Playerbots reads its SQL updates from here.
      - ./modules:/azerothcore/modules:ro

  realmctl:
    build:
      context: ${REALMCTL_CHECKOUT:-../realmctl}
      dockerfile: deploy/Dockerfile
    # Or follow a repository: [serve, --git, URL, --ref, main, --path, realm]
    command: [serve, /realm]
    env_file: realmctl.env
    # The addresses and paths in realmctl.env are the host's, so these replace them.
    environment:
      REALMCTL_AUTH_DB: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_auth
      REALMCTL_CHARACTERS_DB: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_characters
      REALMCTL_WORLD_DB: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_world
      REALMCTL_PLAYERBOTS_DB: ac-database;3306;root;${DOCKER_DB_ROOT_PASSWORD:-password};acore_playerbots
      REALMCTL_SOAP_URL: http://ac-worldserver:7878
      REALMCTL_LISTEN: 0.0.0.0:3000
      REALMCTL_ALLOW_REMOTE: "true"
      REALMCTL_WORLDSERVER_CONF: ""
      REALMCTL_COMPOSE_FILE: ""
    volumes:
      - ./realm:/realm:ro
      - realmctl-home:/var/lib/realmctl
    networks:
      - ac-network
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      ac-database:
        condition: service_healthy
      ac-db-import:
        condition: service_completed_successfully
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  realmctl-home:
