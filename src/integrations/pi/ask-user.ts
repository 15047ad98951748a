import {oneLine, printable} from '../../../daemon-client/text.ts';
import type {Context, Tool} from './api.ts';
import type {Reporter} from './reporter.ts';

const FREE_TEXT = 'Type something else';

interface Question {
  question: string;
  options?: string[];
}

export function askUserTool(reporter: Reporter): Tool<Question> {
  return {
    name: 'ask_user',
    label: 'Ask the user',
    description:
      'Ask the user one question and wait for the answer. Use it for a decision that only they can make. ' +
      'They pick one of the options or type an answer of their own.',
    parameters: {
      type: 'object',
      properties: {
        question: {type: 'string', minLength: 1},
        options: {type: 'array', items: {type: 'string'}, maxItems: 9, description: 'Short answers to choose from'},
      },
      required: ['question'],
    },
    async execute(_id, {question, options = []}, _signal, _onUpdate, context) {
      // The report lists the options as the dialog does, since an answer is given by its place in the list.
      const labels = [...new Set(options.map(oneLine))].filter((label) => label && label !== FREE_TEXT);
      const request = {event: 'question', tool_input: {question, options: labels}};
      const answer = await reporter.ask(context, request, () => showDialog(context, printable(question), labels));
      return {content: [{type: 'text', text: answer || 'The user did not answer.'}], details: {}};
    },
  };
}

async function showDialog({ui, signal}: Context, title: string, labels: string[]): Promise<string | undefined> {
  const choice = await ui.select(title, [...labels, FREE_TEXT], {signal});
  return choice === FREE_TEXT ? ui.input(title, undefined, {signal}) : choice;
}
