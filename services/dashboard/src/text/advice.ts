interface Failure {
  code?: string | null;
  reason?: string | null;
  response?: { status: number } | null;
}

const BY_STATUS: Record<number, string> = {
  400: 'The receiver could not use the request. If it checks signatures, it must check the raw body, before any JSON parser has touched it.',
  401: 'The receiver refused the credentials. Check that it has this webhook’s current secret, that its clock is right, and any authorization header that it expects.',
  403: 'The receiver, or a firewall in front of it, forbade the request. Check its signing secret and allow-list, and exempt this path from CSRF and bot protection.',
  404: 'Nothing is served at this path. Check the URL for a typo, and that the handler is deployed.',
  405: 'The path exists but does not take POST. Add a POST route for it.',
  410: 'The receiver says that it is gone for good, so this delivery is not retried. The webhook stays enabled: disable or delete it if the URL is retired.',
  413: 'The body is larger than the receiver accepts. Raise the body limit of its server or proxy.',
  415: 'The receiver does not accept application/json at this path.',
  422: 'The receiver read the event and refused its content. Its answer should say which field. For an event that it has no use for, it should answer 2xx.',
  429: 'The receiver is limiting requests. Give this webhook a rate limit below the receiver’s: waiting for it uses no attempt.',
  502: 'A proxy answered, but the application behind it did not. Check that the application is running.',
  503: 'The receiver is down or overloaded. If it is overloaded, lower this webhook’s concurrency or give it a rate limit.',
  504: 'A proxy gave up waiting for the application. The handler should answer at once and do slow work afterwards.',
};

const BY_CLASS: Record<number, string> = {
  3: 'Redirects are not followed. Save the final URL as the webhook’s; the usual causes are a trailing slash, http for https, and a sign-in page.',
  4: 'The receiver refused the request. Its answer may say why.',
  5: 'The receiver’s handler failed. Look in its logs at this time for the event’s id.',
};

/** The first that matches holds. Each is a phrase, since a reason also holds a host name, which can spell any word. */
const BY_REASON: [RegExp, string][] = [
  [
    /ALLOW_NETWORKS|ALLOW_HTTP|is not allowed/,
    'Hookline did not connect, because this address is private or the URL is plain http. Use a public https URL, or have the operator allow it.',
  ],
  [
    /certificate expired|has expired/,
    'The receiver’s TLS certificate has expired. Renew it, and reload the server that presents it.',
  ],
  [
    /certificate chain|is self-signed/,
    'The receiver’s certificate could not be traced to a trusted authority. Serve the full chain, intermediates included: browsers fetch missing ones, but servers do not.',
  ],
  [
    /the certificate|TLS handshake/,
    'The TLS handshake failed. Check that the port speaks https and that the certificate names this host.',
  ],
  [/could not resolve/, 'The host name did not resolve. Check its spelling, and that it has a public DNS record.'],
  [
    /refused the connection/,
    'Nothing listens on that port. Check that the receiver is running, and the port in the URL.',
  ],
  [
    /(reset|closed) the connection/,
    'The connection ended before an answer came. The receiver may have crashed on this request, or a proxy cut it off.',
  ],
];

/** What to do about a failed attempt; `undefined` for one that succeeded. */
export function adviceFor({ code, reason, response }: Failure): string | undefined {
  if (!code) return undefined;
  if (response) return BY_STATUS[response.status] ?? BY_CLASS[Math.floor(response.status / 100)] ?? BY_CLASS[4];
  if (code === 'WEBHOOK_TIMEOUT') {
    return 'No answer came in time. The receiver should answer 2xx at once and queue slow work. It may have handled this event all the same, so it should skip ids that it has seen.';
  }
  return (
    BY_REASON.find(([pattern]) => pattern.test(reason ?? ''))?.[1] ??
    'No connection could be made. Check that the receiver is running and that its firewall lets Hookline in.'
  );
}
