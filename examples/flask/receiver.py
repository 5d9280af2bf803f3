# pip install -r requirements.txt && WEBHOOK_SECRET=whsec_… flask --app receiver run --port 3000
import os
import sqlite3
from contextlib import closing

from flask import Flask, request
from standardwebhooks import Webhook, WebhookVerificationError

DATABASE = os.environ.get("DATABASE", "receiver.db")
webhook = Webhook(os.environ["WEBHOOK_SECRET"])
app = Flask(__name__)

with closing(sqlite3.connect(DATABASE)) as db:
    db.executescript("""
        CREATE TABLE IF NOT EXISTS handled (id TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS payments (customer TEXT NOT NULL, amount INTEGER NOT NULL);
    """)


def handle_once(event_id, event):
    """The id and the work commit together.

    Of two copies that arrive at once, one inserts the id and the other waits for it and inserts nothing. If the work
    fails, the id is rolled back and the retry does it.
    """
    with closing(sqlite3.connect(DATABASE, isolation_level="IMMEDIATE")) as db, db:
        is_new = db.execute("INSERT INTO handled VALUES (?) ON CONFLICT DO NOTHING", [event_id]).rowcount == 1
        if is_new and event["event"] == "payment.succeeded":
            db.execute("INSERT INTO payments VALUES (?, ?)", [event["data"]["customer"], event["data"]["amount"]])


@app.post("/webhooks")
def receive():
    try:
        # The signature is over the bytes that were sent, so take the body raw.
        event = webhook.verify(request.get_data(), dict(request.headers))
    except (WebhookVerificationError, ValueError):
        return "the signature does not match", 401
    # An exception here makes Flask answer 500, which asks for a retry.
    handle_once(request.headers["webhook-id"], event)
    return "", 204
