import { TOTP } from 'otpauth';
import { PASSWORD } from './web.ts';

/** Turns on two-step verification. That uses up the present code, but the next one is accepted already. */
export async function enrol(person) {
  const app = new TOTP({ secret: await person.secretFrom('/account/two-step', { password: PASSWORD }) });
  const usedCode = app.generate();
  await person.submit('/account/two-step/confirm', { code: usedCode });
  return { usedCode, nextCode: () => app.generate({ timestamp: Date.now() + 30_000 }) };
}
