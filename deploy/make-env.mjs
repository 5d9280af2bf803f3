// Adds to ./.env each secret of docker-compose.yml that it does not hold yet. Those that it holds stay.
import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';

const secrets = {
  HOOKLINE_API_KEY: randomBytes(24).toString('hex'),
  HOOKLINE_MASTER_KEY: randomBytes(32).toString('base64'),
  CLICKHOUSE_PASSWORD: randomBytes(24).toString('hex'),
  GRAFANA_PASSWORD: randomBytes(24).toString('hex'),
};

appendFileSync('.env', '', { mode: 0o600 });
const held = parseEnv(readFileSync('.env', 'utf8'));
const missing = Object.keys(secrets).filter((name) => !held[name]);
appendFileSync('.env', missing.map((name) => `\n${name}=${secrets[name]}\n`).join(''));
console.log(missing.length > 0 ? `Added to .env: ${missing.join(', ')}.` : '.env holds every secret already.');
