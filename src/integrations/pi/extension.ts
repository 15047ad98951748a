import {relayReport} from '../../../daemon-client/relay.ts';

/** The little of pi's extension API that is used here, declared so that Caco need not depend on pi. */
interface Pi {
  on(name: string, handler: (event: PiEvent, context: PiContext) => void | Promise<void>): void;
}

interface PiEvent {
  reason?: string;
  title?: string;
}

interface PiContext {
  isIdle(): boolean;
  sessionManager: {getSessionId(): string; getSessionFile(): string | undefined};
}

type Status = {activity?: 'working' | 'idle'} | {activity: 'asking'; title?: string};

const workingOrIdle = (context: PiContext): Status => ({activity: context.isIdle() ? 'idle' : 'working'});

const statusAfter: Record<string, (event: PiEvent, context: PiContext) => Status> = {
  // The first prompt follows start-up at once, so pi is not really idle then.
  session_start: ({reason}, context) => (reason === 'startup' ? {} : workingOrIdle(context)),
  agent_start: () => ({activity: 'working'}),
  tool_execution_end: () => ({activity: 'working'}),
  ui_prompt_start: ({title}) => ({activity: 'asking', title}),
  ui_prompt_end: (_event, context) => workingOrIdle(context),
  agent_settled: () => ({activity: 'idle'}),
};

/** Tells the daemon what pi is doing. Reports go one at a time, and pi waits for them only when its session ends. */
export default function reportToCaco(pi: Pi): void {
  let sent = Promise.resolve();

  for (const [name, status] of Object.entries(statusAfter)) {
    pi.on(name, (event, context) => {
      const payload = {
        event: name,
        session_id: context.sessionManager.getSessionId(),
        session_file: context.sessionManager.getSessionFile(),
        ...status(event, context),
      };
      sent = sent.then(async () => void (await relayReport(payload)));
    });
  }
  pi.on('session_shutdown', () => sent);
}
