import { X509Certificate } from 'node:crypto';
import { isIP, type Socket } from 'node:net';
import { connect, createSecureContext, rootCertificates, type SecureContext, type TLSSocket } from 'node:tls';
import { HooklineError } from '@hookline/core';
import { codeOf, Failure, failureOf } from '../failure.ts';
import type { Opening } from './opening.ts';

export interface TlsPeer {
  readonly host: string;
  /** From the last verified connection. Resuming it saves the certificate checks and most of a handshake's CPU. */
  session?: Buffer;
}

export type Handshake = (socket: Socket, peer: TlsPeer, opening: Opening) => Promise<TLSSocket>;

/** OpenSSL passes over text that it cannot read, which would show only later, as receivers that are not trusted. */
function certificatesIn(pem: string): string[] {
  try {
    const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? [pem];
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch {
    throw new HooklineError('BAD_SETTING', 'HOOKLINE_EXTRA_CA must hold certificates in PEM form (BEGIN CERTIFICATE)');
  }
}

/** All connections share one context, made at the first of them. */
export function createHandshake(extraCa: string | undefined): Handshake {
  const ca = extraCa === undefined ? undefined : [...rootCertificates, ...certificatesIn(extraCa)];
  let secureContext: SecureContext | undefined;

  return async (plain, peer, opening) => {
    const { host, session } = peer;
    opening.enter(`in the TLS handshake with ${host}`, opening.waitsForUs);
    secureContext ??= createSecureContext({ ca });
    const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
    // The verdict is read below, before a byte is sent. Node's own refusal discards the certificate that explains it.
    const verifiedBelow = { rejectUnauthorized: false };
    const options = { host, servername, session, secureContext, ALPNProtocols: ['http/1.1'], ...verifiedBelow };
    const socket = connect({ socket: plain, ...options });
    socket.on('session', (next) => {
      if (socket.authorized) peer.session = next;
    });
    try {
      await opening.until(socket, 'secureConnect');
      if (!socket.authorized) throw new Failure('unreachable', certificateFault(socket, host));
      return socket;
    } catch (error) {
      peer.session = undefined;
      throw handshakeFailureOf(error, host);
    }
  };
}

function certificateFault(socket: TLSSocket, host: string): string {
  const code = String(socket.authorizationError);
  const leaf = socket.getPeerCertificate(true);
  const day = (time: string) => new Date(time).toJSON()?.replace('.000', '');
  switch (code) {
    case 'CERT_HAS_EXPIRED':
      return Date.parse(leaf.valid_to) < Date.now()
        ? `the certificate expired on ${day(leaf.valid_to)}; ${host} must renew it`
        : `an intermediate or root certificate in the chain of ${host} has expired`;
    case 'CERT_NOT_YET_VALID':
      return `the certificate of ${host} is not valid until ${day(leaf.valid_from)}`;
    case 'ERR_TLS_CERT_ALTNAME_INVALID':
      return `the certificate is not for ${host} but for ${(leaf.subjectaltname ?? String(leaf.subject?.CN)).slice(0, 300)}`;
    case 'UNABLE_TO_VERIFY_LEAF_SIGNATURE':
      return `the certificate chain of ${host} lacks its intermediate certificate ("${leaf.issuer?.CN}"); the receiver must send the full chain, or HOOKLINE_EXTRA_CA must hold that issuer`;
    case 'DEPTH_ZERO_SELF_SIGNED_CERT':
      return `the certificate of ${host} is self-signed, and HOOKLINE_EXTRA_CA does not hold it`;
    case 'SELF_SIGNED_CERT_IN_CHAIN':
    case 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY':
      return `the certificate chain of ${host} leads to no trusted authority; a private one goes in HOOKLINE_EXTRA_CA`;
    default:
      return `the certificate of ${host} was refused (${code})`;
  }
}

function handshakeFailureOf(error: unknown, host: string): Failure {
  const code = codeOf(error);
  const failed = (why: string) => new Failure('unreachable', `the TLS handshake with ${host} failed: ${why}`);
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) return failed('that port does not speak TLS');
  if (/PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL/.test(code)) return failed('it offers neither TLS 1.2 nor 1.3');
  if (code.startsWith('ERR_SSL_')) return failed(code.slice(8).replaceAll('_', ' ').toLowerCase());
  return code === 'ECONNRESET' ? failed('it closed the connection') : failureOf(error, host);
}
