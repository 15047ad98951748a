import type {Context, Events, Pi} from './api.ts';
import {workingOrIdle, type Payload, type Reporter} from './reporter.ts';

type Fields = Pick<Payload, 'activity'> & Record<string, unknown>;

/** Tells the daemon what pi is doing, and how its requests to the model go. */
export function reportStatus(pi: Pi, reporter: Reporter, hasFirstPrompt: boolean): void {
  function report<Name extends keyof Events>(
    name: Name,
    fieldsOf: (event: Events[Name], context: Context) => Fields | undefined,
  ): void {
    pi.on(name, (event, context) => {
      const fields = fieldsOf(event, context);
      if (fields) reporter.tell(context, {event: name, ...fields});
    });
  }

  // A first prompt follows start-up at once, and a terminal may first show a dialog, so pi is not really idle then.
  report('session_start', ({reason}, context) =>
    reason === 'startup' && (hasFirstPrompt || context.mode !== 'rpc') ? {} : {activity: workingOrIdle(context)},
  );
  report('input', ({text}) => ({prompt: text}));
  report('agent_start', () => ({activity: 'working'}));
  report('tool_execution_end', () => ({activity: 'working'}));
  report('ui_prompt_start', ({title}) => ({activity: 'asking', title}));
  report('ui_prompt_end', (_event, context) => ({activity: workingOrIdle(context)}));
  report('agent_settled', () => ({activity: 'idle'}));

  // A request at any other time is an errand, such as keeping the provider's cache warm.
  let awaitsReply = false;
  pi.on('turn_start', () => void (awaitsReply = true));
  report('after_provider_response', ({status}) => (awaitsReply && status >= 400 ? {status} : undefined));
  report('message_end', ({message}) => {
    if (message.role !== 'assistant') return undefined;
    awaitsReply = false;
    return {stop_reason: message.stopReason, error: message.errorMessage};
  });

  pi.on('session_shutdown', () => reporter.flush());
}
