import {USUAL_TURNS, type EvidenceKind, type RoleSettings, type TurnPolicy} from './board-schema.ts';
import type {ProjectSettings} from './schema.ts';
import type {StandSettings} from './stand-schema.ts';

export const OPEN = 'open';
export const IN_PROGRESS = 'in_progress';
export const CLOSED = 'closed';
/** As the aim of a move: the queue that the bead came from. */
export const BACK = 'back';

export type BoardSettings = Pick<ProjectSettings, 'board' | 'roles' | 'turns' | 'stand'>;

export interface QueueRules {
  name: string;
  kind: 'work' | 'landing' | 'closed';
  /** The evidence that each allowed move needs. Without it, a bead may go anywhere. */
  moves: Map<string, EvidenceKind[]> | undefined;
  owners: string[];
  staleAfterSecs: number;
  isBuiltIn: boolean;
}

export type RoleRules = RoleSettings & {name: string};

type Hindrance = [problem: string, roles: readonly string[]];

export interface BoardRules {
  /** In the order of the board's columns. */
  queues: Map<string, QueueRules>;
  defaultQueue: string;
  roles: Map<string, RoleRules>;
  turns: TurnPolicy;
  stand: StandSettings;
  problems: string[];
  /** Those of the problems that hinder only some roles, with their names. */
  hindered: Map<string, readonly string[]>;
}

/** One board from several layers of settings. A later layer's queue, role or key takes the place of an earlier one's. */
export function boardRules(layers: readonly BoardSettings[]): BoardRules {
  const merged = <Part>(partOf: (layer: BoardSettings) => Part) => Object.assign({}, ...layers.map(partOf)) as Part;
  const roles = new Map(Object.entries(merged(({roles}) => roles)).map(([name, role]) => [name, {...role, name}]));
  const declared = new Map(Object.entries(merged(({board}) => board.queues)));
  const named = [...declared.keys(), ...[...roles.values()].flatMap(({queues}) => queues)];
  const names = new Set([OPEN, IN_PROGRESS, ...named.filter((name) => name !== CLOSED && name !== BACK), CLOSED]);

  const queueOf = (name: string): QueueRules => {
    const {moves, kind = 'work', stale_after_secs: staleAfterSecs = 86_400} = declared.get(name) ?? {};
    return {
      name,
      kind: name === CLOSED ? 'closed' : kind,
      moves: moves && new Map(Object.entries(moves)),
      owners: [...roles.values()].filter(({queues}) => queues.includes(name)).map((role) => role.name),
      staleAfterSecs,
      isBuiltIn: [OPEN, IN_PROGRESS, CLOSED].includes(name),
    };
  };
  const queues = new Map([...names].map((name) => [name, queueOf(name)]));
  const wantedDefault = layers.findLast(({board}) => board.default_queue)?.board.default_queue ?? OPEN;

  const hindered = new Map([...unreached(queues, new Set([...declared.keys(), wantedDefault])), ...workless(queues)]);
  return {
    queues,
    roles,
    hindered,
    defaultQueue: queues.has(wantedDefault) ? wantedDefault : OPEN,
    turns: {...USUAL_TURNS, ...merged(({turns}) => turns)},
    stand: {...merged(({stand}) => stand), profiles: merged(({stand}) => stand.profiles)},
    problems: [
      ...(queues.has(wantedDefault) ? [] : [`board.default_queue is ${wantedDefault}, which is no queue`]),
      ...(named.includes(BACK) ? [`no queue can be named ${BACK}, which means where a bead came from`] : []),
      ...[...queues.values()].flatMap((queue) => problemsOf(queue, names)),
      ...hindered.keys(),
    ],
  };
}

/** A profile may give the command. */
export function lacksCommand({type, command, profile}: RoleSettings): boolean {
  return type === 'command' && !command && !profile;
}

/** On a board with moves, a queue that only a role names is most likely misspelt. */
function unreached(queues: BoardRules['queues'], declared: ReadonlySet<string>): Hindrance[] {
  const aims = [...queues.values()].flatMap(({moves}) => [...(moves?.keys() ?? [])]);
  return [...queues.values()]
    .filter(({name, isBuiltIn}) => aims.length > 0 && !isBuiltIn && !declared.has(name) && !aims.includes(name))
    .map(({name, owners}) => [
      `${owners.join(', ')} has the queue ${name}, which is not in board.queues, and no move leads to it`,
      owners,
    ]);
}

function workless(queues: BoardRules['queues']): Hindrance[] {
  return [...queues.values()]
    .filter(({kind, owners}) => kind !== 'work' && owners.length > 0)
    .map(({name, kind, owners}) => [`${owners.join(', ')} gets no work from ${name}, a ${kind} queue`, owners]);
}

function problemsOf({name, moves}: QueueRules, names: ReadonlySet<string>): string[] {
  const strays = [...(moves?.keys() ?? [])].filter((aim) => aim !== BACK && !names.has(aim));
  return strays.map((aim) => `the queue ${name} has a move to ${aim}, which is no queue`);
}
