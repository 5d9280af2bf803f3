import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from './jars.ts';

/** Listener names with their protocols. */
export const SECURE_LISTENERS = { TLS: 'SSL', MUTUAL: 'SSL', SASL: 'SASL_PLAINTEXT', SASLTLS: 'SASL_SSL' };

/** `admin` may do everything. `hookline` may do nothing until a test grants it rights. */
const PASSWORDS = { admin: 'admin-secret', hookline: 'hookline-secret' };
const SCRAM = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

/** A broker's settings for every kind of secured listener, and what a client needs to reach them. */
export async function secureBroker(folder: string, addressOf: (listener: string) => string) {
  const authority = await issue(folder, 'authority');
  const signed = ['-CA', authority.certFile, '-CAkey', authority.keyFile, '-addext', 'basicConstraints=CA:FALSE'];
  const broker = await issue(folder, 'broker', [...signed, '-addext', 'subjectAltName=IP:127.0.0.1']);
  const client = await issue(folder, 'client', signed);
  const keystore = join(folder, 'keystore.pem');
  await writeFile(keystore, broker.key + broker.cert);

  const users = Object.entries(PASSWORDS);
  const plainUsers = users.map(([name, password]) => `user_${name}="${password}"`).join(' ');
  const logins = ['sasl', 'sasltls'].flatMap((listener) =>
    ['PLAIN', ...SCRAM].map((mechanism) => [
      `listener.name.${listener}.${mechanism.toLowerCase()}.sasl.jaas.config`,
      mechanism === 'PLAIN'
        ? `org.apache.kafka.common.security.plain.PlainLoginModule required ${plainUsers};`
        : 'org.apache.kafka.common.security.scram.ScramLoginModule required;',
    ]),
  );
  return {
    settings: {
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': keystore,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': authority.certFile,
      'listener.name.mutual.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': ['PLAIN', ...SCRAM],
      ...Object.fromEntries(logins),
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:admin;User:CN=client',
    },
    formatArguments: SCRAM.flatMap((mechanism) =>
      users.flatMap(([name, password]) => ['--add-scram', `${mechanism}=[name=${name},password=${password}]`]),
    ),
    client: {
      tls: addressOf('TLS'),
      mutualTls: addressOf('MUTUAL'),
      sasl: addressOf('SASL'),
      saslTls: addressOf('SASLTLS'),
      passwords: PASSWORDS,
      /** Each has `cert` and `key` as PEM text, and `certFile` and `keyFile`. */
      authority,
      client,
    },
  };
}

async function issue(folder: string, name: string, more: string[] = []) {
  const [certFile, keyFile] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const request = ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-days', '2'];
  await run('openssl', [...request, '-subj', `/CN=${name}`, '-out', certFile, '-keyout', keyFile, ...more]);
  return { certFile, keyFile, cert: await readFile(certFile, 'utf8'), key: await readFile(keyFile, 'utf8') };
}
