import {existsSync, readFileSync} from 'node:fs';
import * as z from 'zod';
import {commands, operations} from '../../daemon-client/catalog/index.ts';
import {syntaxOf} from '../../daemon-client/catalog/syntax.ts';
import {errorKinds} from '../../daemon-client/errors.ts';
import {agentRecord} from '../../daemon-client/records/agent.ts';
import {actionGroups} from '../../hooks/actions/index.ts';
import {configSchema} from '../../src/platform/config/schema.ts';
import {feedKinds} from '../../src/platform/store/feed-kinds.ts';

export const SURFACE_FILE = 'test/fixtures/released/surface.txt';

type Schema = z.core.JSONSchema.JSONSchema;
/** By subject, such as `flags agent new`: the words that a program may have come to rely on. */
export type Surface = Map<string, Set<string>>;

const schemaOf = (type: z.ZodType, io: 'input' | 'output') => z.toJSONSchema(type, {io, unrepresentable: 'any'});

export function offeredSurface(): Surface {
  const surface: Surface = new Map();
  const add = (subject: string, words: readonly string[]) => words.length > 0 && surface.set(subject, new Set(words));
  const agent = schemaOf(agentRecord(), 'output');
  const agentKeys = Object.keys(agent.properties ?? {});

  add('errors', Object.keys(errorKinds));
  add('events', feedKinds);
  add(
    'actions',
    actionGroups.flatMap(({actions}) => actions.map(({id}) => id)),
  );
  add('config', pathsIn(schemaOf(configSchema, 'input'), []));
  add('agent', pathsIn(agent, []));
  for (const command of commands) {
    const {flags, positional} = syntaxOf(command);
    const words = [...positional.map(({key}, index) => `${index + 1}:${key}`), ...flags.map(({name}) => `--${name}`)];
    add(`command ${command.words.join(' ')}`, [command.name, ...words]);
  }
  for (const [name, {route, input, output}] of operations) {
    add(`route ${name}`, route ? [route.replace(' ', ':')] : []);
    add(`input ${name}`, pathsIn(schemaOf(input(), 'input'), []));
    add(`output ${name}`, pathsIn(schemaOf(output(), 'output'), agentKeys));
  }
  return surface;
}

export function releasedSurface(): Surface {
  const lines = existsSync(SURFACE_FILE) ? readFileSync(SURFACE_FILE, 'utf8').trim().split('\n') : [];
  return new Map(
    lines.map((line) => line.split('\t')).map(([subject = '', words = '']) => [subject, new Set(words.split(' '))]),
  );
}

/** What is offered now is added to what was released, and nothing is ever taken out. */
export function surfaceReference(): string {
  const [released, offered] = [releasedSurface(), offeredSurface()];
  const wordsOf = (subject: string) => new Set([...(released.get(subject) ?? []), ...(offered.get(subject) ?? [])]);
  const subjects = [...new Set([...released.keys(), ...offered.keys()])].sort();
  return subjects.map((subject) => `${subject}\t${[...wordsOf(subject)].sort().join(' ')}\n`).join('');
}

/** Each key and each choice, as a path. An agent's record is spelt out once, and is `<agent>` wherever it recurs. */
function pathsIn(schema: Schema | boolean | undefined, agentKeys: readonly string[], path = ''): string[] {
  if (typeof schema !== 'object') return [];
  const {properties = {}, additionalProperties: values, items, anyOf = [], oneOf = [], enum: choices = []} = schema;
  const isAgent = agentKeys.length > 0 && agentKeys.every((key) => key in properties);
  const own = Object.entries(properties).filter(([key]) => !(isAgent && agentKeys.includes(key)));
  const below = (inner: Schema | boolean | undefined, step: string) => pathsIn(inner, agentKeys, path + step);
  return [
    ...(isAgent ? [`${path}<agent>`] : []),
    ...choices.map((choice) => `${path}=${String(choice).replaceAll(' ', '_')}`),
    ...own.flatMap(([key, inner]) => [`${path}.${key}`, ...below(inner, `.${key}`)]),
    ...[...anyOf, ...oneOf].flatMap((inner) => below(inner, '')),
    ...[items].flat().flatMap((inner) => below(inner, '[]')),
    ...below(values, '.*'),
  ];
}
