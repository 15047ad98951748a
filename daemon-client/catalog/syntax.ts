import {fieldsOf, type Field} from './fields.ts';
import type {Command} from './index.ts';
import type {FileFlag} from './operation.ts';

const AGENT_FLAGS = ['id', 'name', 'agent'];

/** How one input of an operation is written on the command line. */
export interface Flag {
  name: string;
  /** What stands for its value in help. A switch has none. */
  placeholder: string | undefined;
  description: string;
  field: Field;
}

export interface Syntax {
  fields: Field[];
  positional: Field[];
  afterDashes: Field | undefined;
  flags: Flag[];
}

/** Parsing, help, completion and the reference all read a command through this. */
export function syntaxOf({operation}: Command): Syntax {
  const fields = fieldsOf(operation);
  const {positional = [], agentFlags = [], afterDashes, file} = operation.command || {};
  const isFree = (name: string) => name === 'agent' || !fields.some(({key}) => key === name);
  const flags = fields
    .filter(({key, supplied}) => !supplied && key !== afterDashes)
    .flatMap((field) => {
      const isPositional = positional.includes(field.key);
      if (field.key === 'agent' && (field.required || isPositional))
        return [...AGENT_FLAGS, ...agentFlags].filter(isFree).map((name) => agentFlag(name, field));
      return isPositional ? [] : flagOf(field);
    });
  if (file) flags.push(fileFlag(file));
  return {
    fields,
    flags,
    positional: fields.filter(({key}) => positional.includes(key)),
    afterDashes: fields.find(({key}) => key === afterDashes),
  };
}

function namesAnAgent({key, required}: Field): boolean {
  return key === 'agent' && required;
}

export function usageLine(command: Command, {positional, afterDashes, flags}: Syntax): string {
  const operands = positional.map((field) => {
    const word = field.choices?.join('|') ?? field.key.toUpperCase();
    return field.required && !namesAnAgent(field) ? word : `[${word}]`;
  });
  const tail = afterDashes ? [`[-- ${afterDashes.key.toUpperCase()}]`] : [];
  return ['caco', ...command.words, ...operands, ...(flags.length > 0 ? ['[FLAGS]'] : []), ...tail].join(' ');
}

export function flagLabel({name, placeholder}: Flag): string {
  return placeholder ? `--${name} ${placeholder}` : `--${name}`;
}

function fileFlag({flag: key, description}: FileFlag): Flag {
  return {
    name: key,
    placeholder: 'FILE',
    description,
    field: {key, kind: 'text', description, required: false, supplied: false},
  };
}

function agentFlag(name: string, field: Field): Flag {
  return {name, placeholder: 'AGENT', description: name === 'id' ? field.description : 'the same as --id', field};
}

function flagOf(field: Field): Flag {
  const placeholders = {switch: undefined, number: 'N', pairs: 'K=V', list: 'TEXT', text: field.key.toUpperCase()};
  const hasDefault = field.defaultValue !== undefined;
  return {
    name: field.key.replaceAll('_', '-'),
    placeholder: placeholders[field.kind],
    description: [field.description, field.choices?.join(', '), hasDefault && `default: ${field.defaultValue}`]
      .filter(Boolean)
      .join('; '),
    field,
  };
}
