import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { InputError, messageOf } from '../../core/errors.js';

/** The SDK's standard settings: the `TEMPORAL_*` variables, laid over a profile of `temporal.toml`. */
export function readSettings(): ClientConnectConfig {
  try {
    return load(variables());
  } catch (error) {
    throw new InputError({
      code: 'temporal_settings',
      // A TOML error goes on to quote the file, which may hold a key.
      problem: `Temporal's settings cannot be read: ${messageOf(error).split('\n')[0]}`,
      remedy: 'Correct the TEMPORAL_* variables, or temporal.toml, where settings go under [profile.default].',
    });
  }
}

function variables(): Record<string, string> {
  // Compose files and CI systems pass a setting that nobody made as an empty string.
  const given = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)) as Record<string, string>;
  if (!given.TEMPORAL_TLS) return given;
  // The SDK takes any word but "true" and "1" for off, and would then send the API key in the clear.
  if (!/^(true|false|1|0)$/i.test(given.TEMPORAL_TLS)) throw new Error('TEMPORAL_TLS must be true or false');
  return { ...given, TEMPORAL_TLS: given.TEMPORAL_TLS.toLowerCase() };
}

/** The SDK trips over a file with no profile. A strict reading then names any stray setting, and a blank file passes. */
function load(overrideEnvVars: Record<string, string>): ClientConnectConfig {
  const noProfiles = `of undefined (reading '${overrideEnvVars.TEMPORAL_PROFILE ?? 'default'}')`;
  for (const configFileStrict of [false, true]) {
    try {
      return loadClientConnectConfig({ overrideEnvVars, configFileStrict });
    } catch (error) {
      if (!messageOf(error).endsWith(noProfiles)) throw error;
    }
  }
  return loadClientConnectConfig({ overrideEnvVars, configSource: { data: '[profile]' } });
}
