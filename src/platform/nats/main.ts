import {jetstream, jetstreamManager} from '@nats-io/jetstream';
import {connect, credsAuthenticator, nanos, type NatsConnection} from '@nats-io/transport-node';
import type {Broker, BrokerAddress} from './broker.ts';

const CONNECT_MS = 5000;
/** A connection that a network has dropped without a word is given up after a few of these. */
const PING_MS = 3000;
const JOURNAL = {
  name: 'CACO_FEED',
  subjects: ['caco.feed'],
  max_age: nanos(7 * 24 * 60 * 60 * 1000),
  max_bytes: 64 * 1024 * 1024,
};

export async function entry({url, token, ca, credentials}: BrokerAddress): Promise<Broker> {
  const connection = await connect({
    ...{servers: url, name: 'caco', timeout: CONNECT_MS, pingInterval: PING_MS, maxPingOut: 3, reconnect: false},
    ...(token && {token}),
    ...((ca ?? url.startsWith('tls:')) && {tls: ca ? {ca} : {}}),
    // The library wants each line to end in a line feed alone, also the last.
    ...(credentials && {authenticator: credsAuthenticator(Buffer.from(`${credentials.replaceAll('\r', '')}\n`))}),
  });

  return {
    version: connection.info?.version ?? '',
    closed: connection.closed().then((error) => error?.message ?? 'the connection was closed'),
    publish(subject, data) {
      if (!connection.isClosed()) connection.publish(subject, data);
    },
    request: async (subject, data, timeout) => (await connection.request(subject, data, {timeout})).data,
    subscribe(subject, take) {
      connection.subscribe(subject, {
        callback(error, message) {
          if (!error) take({data: message.data, respond: (data) => message.respond(data)});
        },
      });
    },
    ...journalOn(connection),
    close: () => connection.close(),
  };
}

function journalOn(connection: NatsConnection): Pick<Broker, 'appendToJournal' | 'followJournal'> {
  const client = jetstream(connection);
  return {
    async appendToJournal(data) {
      await client.publish('caco.feed', data);
    },

    async followJournal(after, take) {
      const {streams} = await jetstreamManager(connection);
      const {created: epoch} = await streams.info(JOURNAL.name).catch(() => streams.add(JOURNAL));
      const consumer = await client.consumers.get(JOURNAL.name, {
        opt_start_seq: after?.epoch === epoch ? after.seq + 1 : 1,
      });
      const messages = await consumer.consume({callback: ({data, seq}) => take(data, {epoch, seq})});
      return () => messages.stop();
    },
  };
}
