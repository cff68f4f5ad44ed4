import type { Command } from 'commander';
import { Refusal } from '../common/errors.ts';
import type { Settings } from '../server/settings.ts';

export function addDoctor(program: Command, readSettings: () => Settings): void {
  program
    .command('doctor')
    .description("walk discovery as a client would, and say what would stop a connector or the server's model")
    .argument('[url]', 'the address that clients are given')
    .option('--token <token>', 'also make a tool call with this token')
    .option('--model', "make one small, billed run on the server's model, with this environment's settings")
    .action(async (url: string | undefined, { token, model }: { token?: string; model?: true }) => {
      if (!url && !model)
        throw new Refusal('invalid_input', 'Give the address that clients are given, or --model, or both.');
      if (url) {
        const { diagnose } = await import('../server/doctor.ts');
        for await (const line of diagnose(url, token)) console.log(line);
      }
      if (model) {
        const { tryModel } = await import('../runs/trial.ts');
        console.log(`ok    ${await tryModel(readSettings().model)}`);
      }
    });
}
