import type { Command } from 'commander';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('walk discovery as a client would, and say what would stop a connector')
    .argument('<url>', 'the address that clients are given')
    .option('--token <token>', 'also make a tool call with this token')
    .action(async (url: string, { token }: { token?: string }) => {
      const { diagnose } = await import('../operations/doctor.ts');
      for await (const line of diagnose(url, token)) console.log(line);
    });
}
