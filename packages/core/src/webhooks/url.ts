import { unescape as percentDecode } from 'node:querystring';

/** What stands for a secret wherever one would be shown. */
export const MASK = '***';

/** The URL without its credentials, and the `authorization` header that they stand for. */
export function splitCredentials(saved: string): { url: string; authorization?: string } {
  const url = new URL(saved);
  if (url.username === '' && url.password === '') return { url: saved };
  const credentials = Buffer.from(`${percentDecode(url.username)}:${percentDecode(url.password)}`);
  url.username = '';
  url.password = '';
  return { url: url.href, authorization: `Basic ${credentials.toString('base64')}` };
}

/** Masks the user name as well as the password, since tokens often stand there. */
export function maskUrl(saved: string): string {
  const { url, authorization } = splitCredentials(saved);
  return authorization ? url.replace('//', `//${MASK}:${MASK}@`) : url;
}
