import {EventEmitter} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import type {Logger} from 'pino';
import {messageOf} from '../../../../daemon-client/errors.ts';
import {rememberSecret} from '../../../platform/guard/redact.ts';
import {connectBroker, type Broker, type BrokerAddress} from '../../../platform/nats/broker.ts';
import type {Link} from '../../../platform/nats/link.ts';
import {Switchboard} from '../../../platform/nats/switchboard.ts';
import {presenceSchema, type Presence} from './presence.ts';

const PRESENCE = 'caco.presence';
const BEAT_MS = 2000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

export interface Route {
  url: string;
  /** Called before each attempt to connect. */
  prepare: () => BrokerAddress | Promise<BrokerAddress>;
}

/** What a link is for, and who has opened it. */
export type Purpose<Details = object> = Details & {service: string; from: string};

interface Events {
  connected: [Broker];
  disconnected: [];
  /** The connection, or the reason why there is none, is not what it was. */
  changed: [];
  beat: [];
  heard: [Presence];
}

/** Keeps this node connected to the broker, tells the others of it, and carries links to and from them. */
export class Mesh extends EventEmitter<Events> {
  /** Set for as long as this node is in a cluster. */
  url: string | undefined;
  broker: Broker | undefined;
  /** Why there is no connection. It is unset until an attempt has failed. */
  problem: string | undefined;
  readonly #log: Logger;
  readonly #describe: () => Omit<Presence, 'address'>;
  readonly #services = new Map<string, (link: Link, purpose: Purpose<never>) => unknown>();
  #switchboard: Switchboard | undefined;
  #stay: AbortController | undefined;
  #name = '';

  constructor(log: Logger, describe: () => Omit<Presence, 'address'>) {
    super();
    this.#log = log;
    this.#describe = describe;
  }

  join(route: Route): void {
    [this.url, this.problem, this.#stay] = [route.url, undefined, new AbortController()];
    const {signal} = this.#stay;
    const beats = setInterval(() => this.#beat(), BEAT_MS);
    signal.addEventListener('abort', () => clearInterval(beats));
    void this.#stayConnected(route, signal);
    this.emit('changed');
  }

  /** `away` keeps this node on the others' lists, and `left` takes it off. */
  async part(farewell: NonNullable<Presence['farewell']>): Promise<void> {
    const {broker} = this;
    this.announce(farewell);
    this.#stay?.abort();
    this.url = undefined;
    this.#drop('this node has left the cluster');
    await broker?.close();
  }

  announce(farewell?: Presence['farewell']): void {
    if (!this.#switchboard) return;
    const presence = {...this.#describe(), address: this.#switchboard.address, farewell};
    this.#name = presence.name;
    this.broker?.publish(PRESENCE, Buffer.from(JSON.stringify(presence)));
  }

  serve<Details>(service: string, take: (link: Link, purpose: Purpose<Details>) => unknown): void {
    this.#services.set(service, take);
  }

  open(address: string, service: string, details: object): Promise<Link> {
    const switchboard = this.#switchboard;
    if (!switchboard) return Promise.reject(new Error(`the broker is out of reach: ${this.problem ?? 'connecting'}`));
    return switchboard.open(address, {...details, service, from: this.#name});
  }

  cut(address: string, why: string): void {
    this.#switchboard?.cut(why, address);
  }

  #beat(): void {
    this.#survive(() => this.announce());
    this.#survive(() => this.emit('beat'));
  }

  /** Those who listen write to the store, and a full disk must end neither the daemon nor its reconnecting. */
  #survive(work: () => unknown): void {
    try {
      work();
    } catch (err) {
      this.#log.error({err}, 'the state of the cluster could not be kept');
    }
  }

  async #stayConnected(route: Route, signal: AbortSignal): Promise<void> {
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      let why: string;
      try {
        const address = await route.prepare();
        if (address.token) rememberSecret(address.token);
        const broker = await connectBroker(address);
        if (signal.aborted) return await broker.close();
        try {
          this.#use(broker);
        } catch (error) {
          await broker.close();
          throw error;
        }
        why = await broker.closed;
        pause = FIRST_PAUSE_MS;
      } catch (error) {
        why = messageOf(error);
      }
      if (signal.aborted) return;
      this.#survive(() => this.#drop(why));
      await delay(pause);
    }
  }

  #use(broker: Broker): void {
    const schema = presenceSchema();
    const switchboard = new Switchboard(broker, (link, purpose) => void this.#accept(link, purpose as Purpose));
    [this.broker, this.#switchboard, this.problem] = [broker, switchboard, undefined];
    broker.subscribe(PRESENCE, ({data}) => {
      try {
        const presence = schema.parse(JSON.parse(Buffer.from(data).toString()));
        if (presence.address !== switchboard.address && this.broker === broker) this.emit('heard', presence);
      } catch (err) {
        this.#log.warn({err}, "another node's presence could not be taken in");
      }
    });
    this.announce();
    this.emit('connected', broker);
    this.emit('changed');
  }

  #drop(why: string): void {
    const [switchboard, isNews] = [this.#switchboard, why !== this.problem];
    [this.broker, this.#switchboard, this.problem] = [undefined, undefined, why];
    switchboard?.cut(why);
    if (switchboard) this.emit('disconnected');
    if (isNews) this.emit('changed');
  }

  async #accept(link: Link, purpose: Purpose): Promise<void> {
    try {
      const take = this.#services.get(purpose.service);
      if (!take) throw new Error(`there is no service ${purpose.service}`);
      await take(link, purpose as Purpose<never>);
    } catch (err) {
      this.#log.warn({err, from: purpose.from, service: purpose.service}, 'a link failed');
      link.destroy();
    }
  }
}
