import type {Evidence} from '../../../daemon-client/records/health.ts';
import {count, duration} from '../../../daemon-client/text.ts';
import type {Trouble} from '../../platform/runtimes/runtime.ts';
import type {Condition} from '../agents/condition.ts';
import type {Facts} from './facts.ts';
import {judgeActivity} from './judge-activity.ts';
import {promptOf, summaryOf, type Prompt} from './prompt.ts';

const TROUBLE_WORDS: Record<Trouble['kind'], string> = {
  rate_limited: 'its provider limits it',
  auth_failed: 'its provider refuses its credentials',
  model_unavailable: 'its model is not available',
};

export interface Judgement extends Condition {
  /** It would take a new prompt now. Work in the background may still go on. */
  hasEndedTurn: boolean;
  prompt: Prompt | undefined;
  evidence: Evidence[];
}

type Ailment = Pick<Condition, 'diagnosis' | 'concern'> & {evidence: Evidence[]};

/** What an agent is doing and how it is, with the evidence for both. */
export function judge(facts: Facts): Judgement {
  const {activity, evidence} = judgeActivity(facts);
  const prompt = activity === 'asking' ? promptOf(facts.signal, facts.reading?.dialog) : undefined;
  const background = activity === 'idle' ? backgroundWork(facts) : undefined;
  const ailment =
    ofProcess(facts) ??
    (activity === 'asking'
      ? ({diagnosis: 'stuck_on_prompt', concern: null, evidence: []} satisfies Ailment)
      : undefined) ??
    ofProvider(facts) ??
    (activity === 'working' ? ofSilence(facts) : ofCheckout(facts)) ??
    background;

  return {
    activity: background ? 'working' : activity,
    question: prompt ? summaryOf(prompt) : null,
    diagnosis: ailment?.diagnosis ?? 'healthy',
    concern: ailment?.concern ?? null,
    hasEndedTurn: activity === 'idle',
    prompt,
    evidence: [...evidence, ...(ailment?.evidence ?? []), ...lifeSign(facts)],
  };
}

function ofProcess({process}: Facts): Ailment | undefined {
  if (process !== 'zombie' && process !== 'stopped') return undefined;
  const concern =
    process === 'zombie'
      ? 'its program has exited, and its wrapper has not noticed'
      : 'its program was stopped by a signal that Caco did not send';
  const evidence: Evidence[] = [{source: 'process', rule: process, text: concern}];
  return {diagnosis: process === 'zombie' ? 'child_zombie' : 'frozen', concern, evidence};
}

function ofProvider({signal, shownTrouble}: Facts): Ailment | undefined {
  const trouble = signal.trouble ?? shownTrouble;
  if (!trouble) return undefined;
  return {
    diagnosis: trouble.kind === 'rate_limited' ? 'rate_limited' : 'auth_failed',
    concern: TROUBLE_WORDS[trouble.kind],
    evidence: [{source: signal.trouble ? 'hook' : 'screen', rule: trouble.kind, text: trouble.detail}],
  };
}

function ofSilence({silentMs, staleAfterMs}: Facts): Ailment | undefined {
  if (silentMs < staleAfterMs) return undefined;
  const concern = `working, but silent for over ${duration(staleAfterMs / 1000)}`;
  return {diagnosis: 'frozen', concern, evidence: [{source: 'clock', rule: 'stale_after_secs', text: concern}]};
}

function ofCheckout({unmergedFiles: files}: Facts): Ailment | undefined {
  if (files.length === 0) return undefined;
  return {
    diagnosis: 'merge_conflict',
    concern: `its checkout has conflicts in ${count(files.length, 'file')}`,
    evidence: [{source: 'checkout', rule: 'unmerged', text: files.slice(0, 10).join(', ')}],
  };
}

function backgroundWork({signal, reading}: Facts): Ailment | undefined {
  const text = reading?.background ?? (signal.background ? count(signal.background, 'task') : undefined);
  if (text === undefined) return undefined;
  return {
    diagnosis: 'healthy',
    concern: 'its turn has ended, but work goes on in the background',
    evidence: [{source: reading?.background ? 'screen' : 'hook', rule: 'background', text}],
  };
}

function lifeSign({process}: Facts): Evidence[] {
  return process === 'alive' ? [{source: 'process', rule: 'alive', text: 'its program is alive'}] : [];
}
