/** The name or address, without the brackets around IPv6. `URL` has already reduced every IPv4 spelling to one. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/**
 * The path and query as they were typed. `URL` would fold `/a/../b` and encode `'`, which breaks a signed URL.
 * Only what a request line cannot hold is percent-encoded.
 */
export function pathOf(text: string, url: URL): string {
  const typed = /^https?:\/\/[^/?#\\]+([/?][^#]*)?(?:#|$)/i.exec(text.trim());
  if (typed === null) return url.pathname + url.search;
  const path = (typed[1] ?? '').replace(/[^\x21-\x7e]+/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  return path.startsWith('/') ? path : `/${path}`;
}
