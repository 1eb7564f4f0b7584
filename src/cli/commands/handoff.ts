import { type Command, Option } from 'commander';
import { TxcriptError } from '../../../codecs/kit/contracts/errors';
import { usableDirectory } from '../../move/target';
import { handOver } from '../../node/launch';
import { nodeSystem } from '../../node/system';
import { isFromEnd } from '../../read/load';
import { HANDOFF_MODES, type HandoffOptions, renderHandoff } from '../../views/handoff';
import { loadRecent } from '../../views/recent';
import { forSharing } from '../../views/sharing';
import { copyToClipboard } from '../clipboard';
import { promptBytesOn, promptCommand, promptTemplate } from '../first-prompt';
import { examples, keepSecretsOption, wholeNumber } from '../options';
import { writeOutput } from '../output';
import { type ReadingFlags, readingCommand, readSession } from '../reading';
import { tellNotes } from '../report';
import { inline, tell, writeToStdout } from '../terminal';

interface Flags extends ReadingFlags, HandoffOptions {
  out?: string;
  copy?: boolean;
  to?: string;
  dryRun?: boolean;
  keepSecrets?: boolean;
}

async function handoff(ref: string | undefined, flags: Flags): Promise<void> {
  const { out, copy, to, mode, turns, dryRun } = flags;
  if (turns !== undefined && mode !== 'recent')
    throw new TxcriptError('invalid_option', `--turns goes with --mode recent, not with --mode ${mode}`);
  const host = nodeSystem();
  const template = to === undefined ? undefined : await promptTemplate(host, to);
  const reading = await readSession(host, ref, flags, (session) =>
    loadRecent(host, session, { ...flags, withGoal: true }),
  );
  const { transcript, notes } = forSharing(reading, flags.keepSecrets);
  const maxBytes = template && mode !== 'full' && turns === undefined ? promptBytesOn(host) : undefined;
  const prompt = renderHandoff(transcript, { mode, turns, maxBytes, lacksArchive: isFromEnd(reading) });

  if (dryRun) await writeToStdout([prompt]);
  else if (out !== undefined || !(copy || template)) await writeOutput(prompt, out, reading.session.path);
  if (copy && !dryRun) await copyToClipboard(host, prompt);
  const command = template && (await promptCommand(host, template, prompt, dryRun));
  const places = [out, copy && 'the clipboard', command?.[0]].filter(Boolean).join(', ');
  tell(inline(`${reading.session.harness} → ${places || 'stdout'}  a ${mode} handoff of ${prompt.length} characters`));
  const cwd = await usableDirectory(host, transcript.meta.cwd);
  if (command && !cwd) notes.add('cwd_replaced');
  tellNotes(notes.list());
  if (dryRun) {
    if (template)
      tell(inline(`  would run: ${template.join(' ').replace('{prompt}', 'PROMPT')}, in ${cwd ?? host.cwd}`));
    tell('  dry run: nothing was written or started');
  } else if (command) process.exitCode = (await handOver(host, command, cwd ?? host.cwd)) ?? 1;
}

export function define(program: Command): void {
  readingCommand(program, 'handoff')
    .addOption(
      new Option('--mode <mode>', 'brief: the state of the work; recent: and the last turns; full: and every turn')
        .choices(HANDOFF_MODES)
        .default('recent'),
    )
    .option('--turns <n>', 'how many turns `recent` adds (default: 12)', wholeNumber)
    .option('--out <file>', 'write here, in place of stdout')
    .option('--copy', 'copy to the clipboard, in place of stdout')
    .option('--with, --to <harness>', "start this agent with the prompt, in the session's directory")
    .option('--dry-run', 'print the prompt and what --to would run, and write and start nothing')
    .addOption(keepSecretsOption())
    .addHelpText(
      'after',
      examples(
        'txcript handoff --copy',
        'txcript handoff 3f2a --mode brief --out HANDOFF.md',
        "txcript handoff 'cart total' --turns 3 --to codex",
      ),
    )
    .action(handoff);
}
