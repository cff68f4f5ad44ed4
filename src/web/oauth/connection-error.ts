import { Refusal } from '../../common/errors.ts';
import { clip } from '../../common/text.ts';
import { OAUTH_ERROR_PATH } from '../../identity/endpoints.ts';
import { get } from '../route.ts';
import type { Visit } from '../visit.ts';

const ADD_AGAIN = 'Remove the connector in the app and add it again.';

const ADVICE = new Map([
  ['invalid_redirect', `It asked to be sent to an address that it had not registered. ${ADD_AGAIN}`],
  ['invalid_client', `It is not registered here. ${ADD_AGAIN}`],
  [
    'temporarily_unavailable',
    'Tracegate is busy, or cannot reach its database. Wait a minute, then connect again from the app.',
  ],
  [
    'server_error',
    'Tracegate failed on its side. Connect again from the app, and if that fails too, tell the operator.',
  ],
]);

const documentAdvice = (offered: boolean) =>
  offered
    ? 'It names itself by a document on the internet, which this server could not fetch or could not accept. If the server has no direct route out, its operator should unset TRACEGATE_CLIENT_DOCUMENTS: apps then register instead.'
    : `It names itself by a document on the internet, and this server fetches none. ${ADD_AGAIN} If it cannot register instead, the operator can set TRACEGATE_CLIENT_DOCUMENTS.`;

/** Shown where it is unsafe to send the browser back to the client. Anyone can link here, so it repeats no free text. */
function connectionError({ query, services }: Visit): never {
  const cause = clip(query.get('error').replace(/[^a-z_]/g, ''), 40);
  const advice = query.has('document')
    ? documentAdvice(services.settings.clientDocuments)
    : (ADVICE.get(cause) ?? `Its request was malformed. ${ADD_AGAIN}`);
  throw new Refusal(
    'invalid_input',
    `The app could not be connected (${cause}). ${advice} The app may still be waiting: cancel its sign-in first.`,
  );
}

export const connectionErrorRoutes = [get(OAUTH_ERROR_PATH, 'anyone', connectionError)];
