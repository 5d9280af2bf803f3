// The worker that a team would write in an afternoon. It keeps no log of attempts.
import { Worker } from 'bullmq';
import { Agent } from 'undici';
import { signedPost } from './signed.ts';

const agent = new Agent({ headersTimeout: 10_000, bodyTimeout: 10_000 });

async function deliver({ data: { url, id, body } }) {
  const answer = await agent.request(signedPost(new URL(url), id, body));
  await answer.body.dump();
  if (answer.statusCode > 299) throw new Error(`the receiver answered ${answer.statusCode}`);
}

const connection = { host: '127.0.0.1', port: Number(process.argv[2]) };
await new Worker('webhooks', deliver, { connection, concurrency: 500 }).waitUntilReady();
process.on('disconnect', () => process.exit()).send('ready');
