import { describe, expect, test } from 'vitest';
import { caseFaults, lostFrom } from '../support/history';
import { casesFor, move, recordingsFor, TARGETS } from './moves';
import { inSandbox } from './sandbox';
import { judge } from './verdict';

/** What any of the agents calls its tools for the shell and for reading, writing and editing files. */
const EVERYDAY_TOOL =
  /^(bash|(local_)?shell(_command)?|exec_command|container.exec|run_(shell|terminal)_command|read(_file)?|view(_image)?|write(_file)?|create|(multi)?edit|(search_)?replace|(apply_)?patch)$/i;

function expectCleanResume(source, target, faultsIn) {
  return inSandbox(target, async (box) => {
    if (target.mendsOnFirstStart) await target.startSession(box, 'An earlier question.');
    const id = await move(box, source, target);
    const { exit, stdout, stderr, history, violations, repairs, foreignTools } = await judge(target, box, id);

    expect(exit, `${stdout}\n${stderr}`).toBe(0);
    expect({
      violations,
      repairs,
      lost: faultsIn(history),
      foreignTools: foreignTools.filter((name) => EVERYDAY_TOOL.test(name)),
    }).toEqual({ violations: [], repairs: [], lost: [], foreignTools: [] });
  });
}

describe.concurrent('a moved session resumes whole', () => {
  for (const target of TARGETS) {
    for (const recording of recordingsFor(target)) {
      test(`${recording.harness}/${recording.scenario} to ${target.name}`, () =>
        expectCleanResume(recording, target, (history) => lostFrom(recording, history)));
    }
    for (const example of casesFor(target)) {
      test(`case ${example.name} to ${target.name}`, () =>
        expectCleanResume(example, target, (history) => caseFaults(example, history)));
    }
  }
});
