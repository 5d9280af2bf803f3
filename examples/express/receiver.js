// npm install && WEBHOOK_SECRET=whsec_… npm start
import express from 'express';
import Database from 'libsql';
import { Webhook } from 'standardwebhooks';

const { WEBHOOK_SECRET, DATABASE = 'receiver.db', PORT = 3000 } = process.env;
const webhook = new Webhook(WEBHOOK_SECRET);
const db = new Database(DATABASE);
db.exec(`
  PRAGMA busy_timeout = 5000;
  CREATE TABLE IF NOT EXISTS handled (id TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS payments (customer TEXT NOT NULL, amount INTEGER NOT NULL);
`);

// The id and the work commit together. Of two copies that arrive at once, in this process or another, one inserts the
// id and the other waits for it and inserts nothing. If the work fails, the id is rolled back and the retry does it.
const handleOnce = db.transaction((id, { event, data }) => {
  const isNew = db.prepare('INSERT INTO handled VALUES (?) ON CONFLICT DO NOTHING').run(id).changes === 1;
  if (isNew && event === 'payment.succeeded') {
    db.prepare('INSERT INTO payments VALUES (?, ?)').run(data.customer ?? null, data.amount ?? null);
  }
}).immediate;

const app = express();

// The signature is over the bytes that were sent, so take the body raw.
app.post('/webhooks', express.raw({ type: 'application/json', limit: '2mb' }), (request, response) => {
  let event;
  try {
    event = webhook.verify(request.body, request.headers);
  } catch {
    return response.status(401).send('the signature does not match');
  }
  try {
    // The header is the event's id as text, so a long integer id keeps its digits.
    handleOnce(request.get('webhook-id'), event);
    response.sendStatus(204);
  } catch (error) {
    console.error(error);
    response.status(500).send('not handled; please retry');
  }
});

app.listen(PORT, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${PORT}/webhooks`));
