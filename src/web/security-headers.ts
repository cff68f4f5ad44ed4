import type { RequestHandler } from 'express';
import helmet from 'helmet';
import { CONSENT_PATH, SIGN_IN_PATH } from '../identity/endpoints.ts';

/** The forms of these pages end in a redirect to a client or a sign-in provider, which `form-action` would block. */
const LEADS_ELSEWHERE = new RegExp(`^(${CONSENT_PATH}|${SIGN_IN_PATH}|/invitation|/account)`);

export const securityHeaders = (publicUrl: string) =>
  helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'"],
        imgSrc: ["'self'"],
        connectSrc: ["'self'"],
        baseUri: ["'none'"],
        frameAncestors: ["'none'"],
      },
    },
    // With no referrer at all, browsers send "Origin: null" on our own forms.
    referrerPolicy: { policy: 'same-origin' },
    // Clients that open the consent page in a pop-up need to keep their handle on it.
    crossOriginOpenerPolicy: false,
    xFrameOptions: { action: 'deny' },
    strictTransportSecurity: publicUrl.startsWith('https:') && { includeSubDomains: false },
  });

export const confineForms: RequestHandler = (req, res, next) => {
  if (!LEADS_ELSEWHERE.test(req.path))
    res.set('Content-Security-Policy', `${res.get('Content-Security-Policy')};form-action 'self'`);
  next();
};
