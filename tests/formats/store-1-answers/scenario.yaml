# Illustrative. The store beside this has ties, an audit's sample, test questions and a lease that ran out.
tasks:
  count: 30
  answers: {ok: 25%, spam: 25%, abuse: 25%, other: 25%}
predictors:
  vendors: {accuracy: {beta: [16, 4]}, staff: 3, gold: {trials: 2}}
  experts:
    staff: 1
    confusion:
      ok: {ok: 94%, spam: 3%, abuse: 2%, other: 1%}
      spam: {ok: 6%, spam: 90%, abuse: 2%, other: 2%}
      abuse: {ok: 5%, spam: 5%, abuse: 85%, other: 5%}
      other: {ok: 10%, spam: 5%, abuse: 5%, other: 80%}
dispatch:
  steps:
    first: {by: vendors, labels: 2}
    audit: {by: experts, when: {sample: 40%}}
