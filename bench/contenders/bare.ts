import { Agent } from 'undici';
import { signedPost, urlsByTenant } from './signed.ts';

/** The ceiling: 64 loops that sign and send from memory, and store nothing. */
export const bare = {
  name: 'a bare undici loop',
  async start(_, webhooks) {
    const agent = new Agent();
    const urls = urlsByTenant(webhooks);
    const publish = ([{ id, tenant, body }]) =>
      new Promise((resolve, reject) =>
        agent.dispatch(signedPost(urls.get(tenant)[0], id, body), {
          onConnect() {},
          onHeaders: () => true,
          onData: () => true,
          onComplete: resolve,
          onError: reject,
        }),
      );
    return { pids: {}, publishers: 64, batchEvents: 1, publish, close: () => agent.close() };
  },
};
