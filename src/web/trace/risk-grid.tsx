import type { ComponentChildren } from 'preact';
import { isAcceptable } from '../../projects/risk.ts';
import type { RiskScheme } from '../../projects/template-schema.ts';

interface Props {
  risk: RiskScheme;
  caption: string;
  cell(severity: string, probability: string, acceptable: boolean): ComponentChildren;
}

/** Severity across and probability up, with the unacceptable region shaded. */
export const RiskGrid = ({ risk, caption, cell }: Props) => (
  <table class="risk-grid">
    <caption>{caption}</caption>
    <thead>
      <tr>
        <td />
        {risk.severity.map(({ value, meaning }) => (
          <th scope="col" title={meaning}>
            {value}
          </th>
        ))}
      </tr>
    </thead>
    <tbody>
      {risk.probability.toReversed().map(({ value: probability, meaning }) => (
        <tr>
          <th scope="row" title={meaning}>
            {probability}
          </th>
          {risk.severity.map(({ value: severity }) => {
            const acceptable = isAcceptable(risk, severity, probability);
            return (
              <td class={acceptable ? 'acceptable' : 'unacceptable'}>{cell(severity, probability, acceptable)}</td>
            );
          })}
        </tr>
      ))}
    </tbody>
  </table>
);
