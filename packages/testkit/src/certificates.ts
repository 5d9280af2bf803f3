import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { BasicConstraintsExtension, SubjectAlternativeNameExtension, X509CertificateGenerator } from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** `cert` and `key` are PEM text. */
export type Certificate = Awaited<ReturnType<typeof makeCertificate>>;

/** A certificate for `hosts`, or without any an authority. Without an `issuer` it signs itself. */
export async function makeCertificate({
  name,
  hosts = [] as string[],
  issuer = undefined,
  notBefore = new Date(Date.now() - DAY_MS),
  notAfter = new Date(Date.now() + DAY_MS),
}) {
  const { publicKey, privateKey } = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const names = hosts.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }));
  const certificate = await X509CertificateGenerator.create(
    {
      subject: `CN=${name}`,
      issuer: `CN=${issuer?.name ?? name}`,
      notBefore,
      notAfter,
      publicKey,
      signingKey: issuer?.privateKey ?? privateKey,
      signingAlgorithm: ALGORITHM,
      extensions: [
        hosts.length > 0
          ? new SubjectAlternativeNameExtension(names)
          : new BasicConstraintsExtension(true, undefined, true),
      ],
    },
    webcrypto,
  );
  const key = KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { name, privateKey, key, cert: `${certificate.toString('pem')}\n` };
}
