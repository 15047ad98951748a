import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Origin} from '../../../../daemon-client/records/profile.ts';
import {namesIn, type ProfileNames} from '../../../platform/config/profile-schema.ts';
import {DEFAULT_PROFILE, isRetired} from './built-in.ts';
import {invalidProfile, lineOfKey, type ProfileFile} from './profile-file.ts';
import {isPiMixin, profileAt, profileNames, winnerOf, type ProfileSource} from './sources.ts';

/** Which profile an agent is to have. */
export interface ProfileChoice {
  names: ProfileNames | undefined;
  /** A file to use instead of `names`. */
  path?: string | undefined;
  /** One that has been found already, to use instead of either. */
  source?: ProfileSource | undefined;
  /** Laid over either. */
  mixins?: readonly string[] | undefined;
}

/** One file among those that make up a profile. */
export interface Layer {
  file: ProfileFile;
  origin: Origin;
  /** The layers that name it as a mixin. */
  namedBy: Layer[];
}

export interface Stack {
  /** The names that were chosen, with commas between them. */
  name: string;
  /** Each once, with its mixins before it. A later one wins. */
  layers: Layer[];
  retired: string[];
}

const MAX_LAYERS = 64;

export async function stackOf(choice: ProfileChoice, sources: readonly ProfileSource[]): Promise<Stack> {
  const [layers, retired] = [new Map<ProfileSource, Layer>(), new Set<string>()];

  function find(name: string, namer?: ProfileSource): ProfileSource[] {
    const found = winnerOf(sources, name);
    if (found) return [found];
    if (isRetired(name)) {
      retired.add(name);
      return [];
    }
    const where = namer ? `${mixinsAt(namer)}: there` : 'There';
    throw new Refusal('profile_not_found', `${where} is no profile named ${name}`, {
      guidance: `Choose one of: ${profileNames(sources).join(', ')}.`,
    });
  }

  function add(source: ProfileSource, trail: readonly ProfileSource[]): Layer {
    const path = [...trail, source];
    if (trail.includes(source)) {
      const circle = path.slice(trail.indexOf(source)).map(({name}) => name);
      throw invalidProfile(`${mixinsAt(trail.at(-1) ?? source)}: they go round in a circle: ${circle.join(' → ')}`);
    }
    const known = layers.get(source);
    if (known) return known;
    if (layers.size + path.length > MAX_LAYERS) throw invalidProfile(`${path[0]?.file}: has more than 64 mixins`);

    const layer: Layer = {file: source.load(), origin: source.origin, namedBy: []};
    const mixins = namesIn(layer.file.mixins).flatMap((name) => find(name, source));
    for (const mixin of mixins) add(mixin, path).namedBy.push(layer);
    layers.set(source, layer);
    return layer;
  }

  // A comma may also be part of one name.
  const {names, path, mixins = []} = choice;
  const listed = typeof names === 'string' && winnerOf(sources, names) ? [names] : namesIn(names);
  const given = choice.source ?? (path && (await profileAt(path)));
  const chosen = given ? [given] : listed.flatMap((name) => find(name));
  // The mixins for pi say nothing of how to work, so they need a profile below them.
  if (chosen.every(isPiMixin)) chosen.unshift(...find(DEFAULT_PROFILE));
  chosen.push(...namesIn([...mixins]).flatMap((name) => find(name)));

  for (const source of chosen) add(source, []);
  const name = [...new Set(chosen)].map((source) => source.name).join(',');
  return {name, layers: [...layers.values()], retired: [...retired]};
}

function mixinsAt({file, text = ''}: ProfileSource): string {
  return `${file}:${lineOfKey(text, 'mixins')}: mixins`;
}
