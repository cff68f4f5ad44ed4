// Our own additions to better-auth. They have no URL.
import type { BetterAuthPlugin } from 'better-auth';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { z } from 'zod';

/** How many wrong codes the two-factor plugin allows one sign-in. */
export const CODE_ATTEMPTS = 5;

export const sessions = {
  id: 'sessions',
  endpoints: {
    /** Signs in someone whom we have identified ourselves. */
    startSession: createAuthEndpoint.serverOnly(
      { method: 'POST', body: z.object({ userId: z.string() }) },
      async (ctx) => {
        const user = await ctx.context.internalAdapter.findUserById(ctx.body.userId);
        if (!user) throw new APIError('UNAUTHORIZED');
        await setSessionCookie(ctx, { session: await ctx.context.internalAdapter.createSession(user.id), user });
        return {};
      },
    ),

    /** The sign-in that this browser has begun and that still waits for a code, as the two-factor plugin stores it. */
    waitingSignIn: createAuthEndpoint.serverOnly({ method: 'POST' }, async (ctx) => {
      const { internalAdapter, secret, createAuthCookie } = ctx.context;
      const id = await ctx.getSignedCookie(createAuthCookie('two_factor').name, secret);
      const signIn = id ? await internalAdapter.findVerificationValue(id) : null;
      if (!signIn || signIn.expiresAt <= new Date()) return null;
      const failures = await internalAdapter.findVerificationValue(`2fa-attempts-${id}`);
      return { userId: signIn.value, attemptsLeft: CODE_ATTEMPTS - Number(failures?.value ?? 0) };
    }),
  },
} satisfies BetterAuthPlugin;
