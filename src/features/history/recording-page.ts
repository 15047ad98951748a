import {Refusal} from '../../../daemon-client/errors.ts';
import type {RecordingPage} from '../../../daemon-client/records/history.ts';
import {count} from '../../../daemon-client/text.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import {framesOf, partsIn} from '../../platform/recording/parts.ts';
import {findPerl} from '../../platform/recording/recorder.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {recordingFolder} from '../agents/recording.ts';
import type {AgentRow} from '../agents/rows.ts';
import {scrubberFor} from './agent-scrub.ts';
import {transcriptPage} from './transcript-page.ts';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
}

interface Wanted {
  run: number | undefined;
  after: string | undefined;
}

/** A page is one file of the recording, so that no request holds the daemon for long. */
export async function recordingPage(agent: AgentRow, {run, after}: Wanted, needs: Needs): Promise<RecordingPage> {
  const runs = needs.agents.runsWhere('agent_id = ?', agent.id);
  const chosen = runs.filter(({number}) => number === (run ?? number));
  if (chosen.length === 0) {
    throw new Refusal('recording_not_found', `${agent.name} has had ${count(runs.length, 'run')}`, {
      guidance: 'Leave out --run to play them all.',
    });
  }

  const folder = recordingFolder(agentFiles(needs.stateFolder, agent));
  const [part, ...later] = partsIn(folder).filter(
    (each) => each.run === (run ?? each.run) && each.name > (after ?? ''),
  );
  if (part) {
    const frames = framesOf(folder, part).map(({bytes, ...frame}) => ({
      ...frame,
      run: part.run,
      data: withoutSecrets(bytes).toString('base64'),
    }));
    const next = later.length > 0 ? part.name : null;
    return {source: 'terminal', frames, lacks_start: after === undefined && part.number > 1, next};
  }
  if (after !== undefined) return {source: 'terminal', frames: [], lacks_start: false, next: null};

  const page = await transcriptPage(agent.transcript, chosen, scrubberFor(needs.stateFolder, agent));
  if (page.frames.length > 0) return page;
  throw new Refusal('recording_not_found', `${agent.name} has no recording: ${whyNone(agent, needs)}`, {
    guidance: `\`caco agent logs ${agent.id}\` shows what it printed.`,
  });
}

/** The recorder knew only the secrets of its own run. The daemon knows all of config.yaml's. */
function withoutSecrets(bytes: Buffer): Buffer {
  const text = bytes.toString();
  const redacted = redactSecrets(text);
  return redacted === text ? bytes : Buffer.from(redacted);
}

function whyNone({host}: AgentRow, {config}: Needs): string {
  if (host !== 'tmux') return 'only panes that Caco opens in tmux are recorded, and it has no transcript';
  if (config.current.agents.recording.max_mb === 0) return 'agents.recording.max_mb is 0';
  if (!findPerl()) return 'recording needs perl, which is not installed';
  return 'it has printed nothing, or what it printed was not recorded or has been removed';
}
