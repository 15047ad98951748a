import {nkeys} from '@nats-io/transport-node';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

function jwt(issuer, subject, nats) {
  const claims = {iss: issuer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, name: nats.type};
  const signed = `${encoded({typ: 'JWT', alg: 'ed25519-nkey'})}.${encoded({...claims, nats: {...nats, version: 2}})}`;
  return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString('base64url')}`;
}

/** The config of a server with one operator and one account, and the credentials file of a user of that. */
export function natsAccount() {
  const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
  const user = nkeys.createUser();
  const unlimited = {subs: -1, data: -1, payload: -1};
  const limits = {...unlimited, conn: -1, imports: -1, exports: -1, wildcards: true};
  const storage = {mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1};
  const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n\n`;
  return {
    config: JSON.stringify({
      operator: jwt(operator, operator, {type: 'operator'}),
      system_account: system.getPublicKey(),
      resolver: 'MEMORY',
      resolver_preload: {
        [system.getPublicKey()]: jwt(operator, system, {type: 'account', limits}),
        [account.getPublicKey()]: jwt(operator, account, {type: 'account', limits: {...limits, ...storage}}),
      },
    }),
    credentials:
      block('NATS USER JWT', jwt(account, user, {type: 'user', ...unlimited})) +
      block('USER NKEY SEED', Buffer.from(user.getSeed()).toString()),
  };
}
