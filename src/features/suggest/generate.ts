import {homedir} from 'node:os';
import * as z from 'zod';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {count} from '../../../daemon-client/text.ts';
import type {Config} from '../../platform/config/schema.ts';
import {askModel, systemText} from '../../platform/llm/ask.ts';
import {scrubber} from '../history/scrub.ts';
import type {Below} from './below.ts';
import {fleetText} from './context/fleet-text.ts';
import {viewFleet, type FleetView} from './context/fleet-view.ts';
import {instructions, question, REPLY_SCHEMA} from './context/instructions.ts';
import {quoter} from './context/quoting.ts';
import {knownSecrets} from './context/secrets.ts';
import {chooseScope} from './context/scope.ts';
import {draftOf} from './items/draft.ts';
import {adviseByRules} from './items/rules.ts';
import {subjectOf} from './items/subject.ts';
import type {SetRow} from './rows.ts';
import type {Sets} from './sets.ts';

type Request = ParsedInput<'suggest.generate'>;

const USUAL_ALIAS = 'smart';

interface Occasion {
  view: FleetView;
  n: number;
  prompt: string | null;
  secrets: string[];
}

/** The alias to ask. Rules stand in only for the usual one: another was named on purpose, so its absence is an error. */
export function modelAlias({llm, suggest}: Config): string | null {
  return suggest.model === USUAL_ALIAS && !Object.hasOwn(llm, USUAL_ALIAS) ? null : suggest.model;
}

export async function showContext(request: Request, below: Below): Promise<Output<'suggest.context'>> {
  const occasion = await occasionOf(request, below);
  const {system, prompt} = questionFor(occasion);
  const model = modelAlias(below.config.current);
  return {scope: occasion.view.scope.name, model, system: systemText({system, schema: REPLY_SCHEMA}), prompt};
}

/** Nothing is stored until the whole set is known, and nothing here can run it. */
export async function generate(request: Request, signal: AbortSignal, sets: Sets, below: Below): Promise<SetRow> {
  const config = below.config.current;
  const model = modelAlias(config);
  const occasion = await occasionOf(request, below);
  const {view, n, prompt} = occasion;
  const given = model ? await ask(model, occasion, {...request, signal}, below) : adviseByRules(view);

  const drafts = given.slice(0, n).map(draftOf);
  const notes = [
    given.length > n && `These are the first ${n} of ${given.length}.`,
    !model && prompt !== null && 'Rules cannot read a prompt.',
    !model && howToAddModel(config),
  ];
  const projectFolder = view.scope.project && view.projects[0]?.path;
  return sets.add(
    {
      ...{node: view.node, scope: view.scope.name, prompt, model},
      notes: JSON.stringify(notes.filter(Boolean)),
      cwd: projectFolder || request.cwd || homedir(),
    },
    drafts.map((draft) => ({...draft, subject: subjectOf(draft.command, view.agents, below)})),
    `${count(drafts.length, 'suggestion')} from ${model ?? 'rules'}`,
  );
}

async function occasionOf(request: Request, below: Below): Promise<Occasion> {
  const {stateFolder, config, agents, directory} = below;
  const scope = await chooseScope(request, config.current.node, directory);
  const secrets = knownSecrets(stateFolder, agents.all(), request.environment);
  const prompt = scrubber(secrets)(request.prompt?.trim() ?? '') || null;
  return {view: viewFleet(scope, below), n: request.n ?? config.current.suggest.default_n, prompt, secrets};
}

function questionFor({view, n, prompt, secrets}: Occasion): {system: string; prompt: string} {
  const fleet = fleetText(view, quoter(secrets));
  return {system: instructions(), prompt: question(fleet, {n, prompt, scope: view.scope.name})};
}

async function ask(alias: string, occasion: Occasion, call: Request & {signal: AbortSignal}, below: Below) {
  const {stateFolder, config} = below;
  const {llm} = config.current;
  const settings = Object.hasOwn(llm, alias) ? llm[alias] : undefined;
  if (!settings) {
    throw new Refusal('llm_not_configured', `suggest.model is ${alias}, and config.yaml has no llm.${alias}`, {
      guidance: `Add it, or name one that is there: ${Object.keys(llm).join(', ') || 'there is none'}.`,
    });
  }
  const {signal, environment} = call;
  const asked = {...questionFor(occasion), schema: REPLY_SCHEMA, signal, environment, stateFolder};
  const reply = await askModel(alias, settings, asked);

  const list = z.array(z.unknown());
  const items = z
    .union([z.object({suggestions: list}).transform(({suggestions}) => suggestions), list])
    .safeParse(reply);
  if (items.success) return items.data;
  throw new Refusal('llm_bad_reply', `The model ${alias} replied with JSON that has no list of "suggestions"`, {
    guidance: 'Ask again, or choose a more capable model.',
  });
}

function howToAddModel({llm}: Config): string {
  const [other] = Object.keys(llm);
  const step = other
    ? `set \`suggest: {model: ${other}}\``
    : 'add `llm: {smart: {provider: claude}}`, or another from docs/models.md,';
  return `These come from plain rules. To ask a model, ${step} in config.yaml.`;
}
