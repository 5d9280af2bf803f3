import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { makeCertificate } from '@hookline/testkit/certificates';

const STALL_MS = 90_000;

export async function startReceiver(dir) {
  const child = fork(new URL('receiver-process.ts', import.meta.url), { serialization: 'advanced' });
  const ask = async (call, argument) => {
    child.send({ call, argument });
    return (await once(child, 'message'))[0].result;
  };
  const authority = await makeCertificate({ name: 'bench' });
  const { cert, key } = await makeCertificate({ name: 'receiver', hosts: ['127.0.0.1'], issuer: authority });
  const caFile = join(dir, 'ca.pem');
  writeFileSync(caFile, authority.cert);
  const [port, tlsPort] = await ask('listen', { cert, key });

  return {
    pid: child.pid,
    /** What a sender needs in order to trust it. */
    env: { NODE_EXTRA_CA_CERTS: caFile },
    url: ({ behaviour = 'ok', place = 0, https = false }) =>
      `${https ? `https://127.0.0.1:${tlsPort}` : `http://127.0.0.1:${port}`}/${behaviour}/${place}`,
    /** Forgets earlier arrivals, and gives the number that this run's event ids must carry. */
    begin: (events, fanOut = 1) => ask('begin', { events, fanOut }),
    /** Waits for that many distinct deliveries, and that many second requests. Throws when arrivals stop short. */
    async waitFor(firsts, agains = 0) {
      for (let seen = 0, seenAt = Date.now(); ; await delay(50)) {
        const progress = await ask('progress');
        if (progress.firsts >= firsts && progress.agains >= agains) return progress;
        if (progress.firsts + progress.agains > seen) [seen, seenAt] = [progress.firsts + progress.agains, Date.now()];
        if (Date.now() - seenAt > STALL_MS) throw new Error(`only ${seen} of ${firsts + agains} requests arrived`);
      }
    },
    arrivals: () => ask('arrivals'),
    close: () => child.disconnect(),
  };
}
