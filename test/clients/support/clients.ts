import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { geminiCli } from './gemini-cli.ts';

export const CLIENTS = [claudeCode, codex, geminiCli];
