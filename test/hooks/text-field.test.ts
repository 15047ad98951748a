import fc from 'fast-check';
import {edit, fieldWith, valueOf} from '../../hooks/input/text-field.ts';
import {awkwardText, forAll} from '../support/seeded.ts';

const press = (field, ...names) => names.reduce((edited, name) => edit(edited, {kind: 'key', name}), field);

test('the keys of a shell edit the line', () => {
  expect(press(fieldWith('fix the login '), 'ctrl+w')).toEqual({before: 'fix the ', after: ''});
  expect(press(fieldWith('fix the login'), 'home', 'alt+f', 'ctrl+k')).toEqual({before: 'fix', after: ''});
  expect(press(fieldWith('fix the login'), 'alt+b', 'ctrl+u')).toEqual({before: '', after: 'login'});
});

test('backspace takes a whole joined emoji', () => {
  expect(valueOf(press(fieldWith('a👩‍👩‍👧'), 'backspace'))).toBe('a');
});

test('a paste keeps its lines only where the field has several', () => {
  const paste = {kind: 'paste', text: 'one\r\ntwo\r\n'};
  expect(valueOf(edit(fieldWith(), paste, {multiline: true}))).toBe('one\ntwo\n');
  expect(valueOf(edit(fieldWith(), paste))).toBe('one two');
});

test('moving the cursor never changes the text', () => {
  const moves = fc.array(fc.constantFrom('left', 'right', 'home', 'end', 'alt+b', 'alt+f'));
  forAll([awkwardText, moves], (text, names) => expect(valueOf(press(fieldWith(text), ...names))).toBe(text));
});
