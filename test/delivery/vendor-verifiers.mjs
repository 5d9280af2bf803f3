// Reads `{ secret, requests }` and prints, for each vendor, whether its own library accepts the request. A program of its
// own, since one of the libraries is an ES module alone.
import '@shopify/shopify-api/adapters/node';
import { json } from 'node:stream/consumers';
import { verify } from '@octokit/webhooks-methods';
import { ApiVersion, LogSeverity, shopifyApi } from '@shopify/shopify-api';
import Stripe from 'stripe';

const { secret, requests } = await json(process.stdin);

const verifiers = {
  github: ({ body, headers }) => verify(secret, body, headers['x-hub-signature-256']),
  stripe: async ({ body, headers }) =>
    Boolean(Stripe.webhooks.constructEvent(body, headers['stripe-signature'], secret)),
  async shopify({ body, headers }) {
    const { webhooks } = shopifyApi({
      apiKey: 'unused',
      apiSecretKey: secret,
      hostName: 'localhost',
      apiVersion: Object.values(ApiVersion)[0],
      isEmbeddedApp: false,
      logger: { level: LogSeverity.Error },
    });
    return (await webhooks.validate({ rawBody: body, rawRequest: { method: 'POST', url: '/', headers } })).valid;
  },
};

const verdicts = {};
for (const [vendor, request] of Object.entries(requests))
  verdicts[vendor] = await verifiers[vendor](request).catch(() => false);
console.log(JSON.stringify(verdicts));
