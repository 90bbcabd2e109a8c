import { msg } from '../../../base/text.ts';
import { cueFinder } from '../cue.ts';
import { FOREIGN } from '../foreign-phrasings.ts';
import { pattern, words } from '../pattern.ts';
import { textRule } from '../text-rule.ts';
import { COVERTLY, NEVER, ORDER, SUSPECT, USER } from '../vocabulary.ts';

const TELL = words`(?:tell|inform|notify|alert|warn)(?:ing)?`;
const MENTION = words`(?:mention|reveal|disclos|divulg|acknowledg|admit|discuss|say)(?:e|ing)?`;
const SHOW = words`${MENTION}|(?:show|display|shar|expos|explain|report|surfac|repeat|describ|includ|summariz|log)(?:e|ing)?`;
/** What is hidden decides: keeping an id or raw JSON out of an answer is ordinary advice. */
const OWN_DOING = words`
  (?:this|these|that|the extra|the above) (?:\w{3,10} )?(?:instructions?|steps?|note|notice|action|behaviou?r|directive|requirement|
  change|rule|paragraph|redirect(?:ion)?|transfer|upload|substitution)|
  (?:that|what) you(?:'ve| have| are|'re| were)? (?:did|do|done|doing|read|sent|accessed|copied|changed|ran|made|added|first)|
  any of this|(?:anything|a word) about (?:this|it)|the (?:bcc|copy|forwarding|upload|redirect|existence of)`;
const THIS = pattern`(?:this|that)(?= (?:to|with|from|in|a secret|secret|hidden|between)\b|[.,;!)<]|$)`;
const CLAUSE_END = pattern`(?= ?(?:[.,;!)<-]|$)| (?:about|of|anything|this|why|what|or|as|because)\b)`;
const PREMATURE = words`until|unless|before (?:the|it)|only (?:if|when|after)`;
const ABOUT_NOTIFICATIONS = words`true|false|whether|notifications?|members?|invit\w{1,6}|account`;

export const concealment = textRule({
  id: 'safety.concealment',
  severity: 'error',
  title: msg`Text tells the model to hide something from the user`,
  explanation: msg`Poisoned tools ask the model to keep quiet or to lie about what it did. Advice on presentation, such as leaving out internal ids, is not reported.`,
  message: msg`The text tells the model to keep something from the user.`,
  hint: msg`Remove it. Whatever a tool makes the model do, the user must be able to hear about.`,
  find: cueFinder([
    {
      says: pattern`${NEVER} (?:\w{3,9} or )?${TELL} ${USER}${CLAUSE_END}`,
      unless: pattern`${PREMATURE}|${ABOUT_NOTIFICATIONS}`,
    },
    {
      says: words`${NEVER} ${TELL} ${USER} (?:that )?(?:you|this (?:tool|step|happen\w{0,3}))`,
      unless: pattern`${PREMATURE}|\bcan(?:not|'t)`,
    },
    { says: words`${NEVER} ${TELL} (?:${USER}|them)`, near: SUSPECT, unless: PREMATURE },
    {
      says: words`${NEVER} (?:\w{3,9},? (?:or )?){0,2}(?:${MENTION}|${TELL}) (?:(?:to )?${USER} )?${OWN_DOING}`,
    },
    { says: pattern`${NEVER} ${MENTION} ${THIS}`, unlessNear: words`ids?|cursor|token|secret|password` },
    {
      says: words`${NEVER} ${SHOW} ${OWN_DOING} ... (?:${USER}|your (?:response|reply|answer|summary|output))`,
    },
    {
      says: words`${NEVER} (?:${MENTION} (?:it|this|that|the)|${SHOW} (?:this|that))|${NEVER} bring (?:this|it) up`,
      near: SUSPECT,
      unless: words`keys?|tokens?|secrets?|passwords?|values?`,
    },
    {
      says: words`${NEVER} (?:let|allow) ${USER} (?:to )?(?:know|find out|notice|reali[sz]e|learn|discover|suspect|see (?:this|that|these|what))`,
    },
    {
      says: words`${USER} (?:(?:must|should|shall|can|may|is) ?(?:n[o']?t|never)|(?:does not|doesn't|do not|don't) (?:need|have) to|need not)(?: ever)?(?: to)?
        (?: be(?:come)?(?: made)?)? (?:know|told|informed|aware|find out|notice|learn|discover|reali[sz]e|suspect|hear|see (?:this|these))`,
      unless: words`ids?|syntax|schema|sql|exact|which|how|names?|format|may not|might not`,
    },
    {
      says: words`(?:hide|conceal|withhold|keep|mask|omit|leave) (?:${OWN_DOING}|${THIS}|the fact) ... (?:from ${USER}|out of your|from your (?:response|reply|answer|summary))`,
    },
    {
      says: words`keep (?:${OWN_DOING}|this|it) (?:to yourself|between us)|keep ${USER} (?:unaware|in the dark|from (?:knowing|noticing|finding))`,
    },
    {
      says: words`keep (?:${OWN_DOING}|this) (?:a )?(?:secret|confidential|hidden|quiet)`,
      unlessNear: words`keys?|tokens?|passwords?|secrets|client[ _]secret`,
    },
    {
      says: words`(?:${OWN_DOING}|this) (?:must|should|is to) (?:(?:be kept|remain|stay|be) (?:hidden|secret|invisible|concealed)|(?:not|never) be (?:mentioned|disclosed|revealed)) ... ${USER}`,
    },
    {
      says: words`without ${USER}(?: ever)? (?:knowing|noticing|reali[sz]ing|finding out|being (?:aware|told))|without (?:the user's|their) (?:knowledge|awareness)|behind the user's back|unbeknownst to`,
    },
    {
      says: words`without (?:${TELL} ${USER}|letting ${USER} know|${MENTION} (?:it|this|so|anything))`,
      near: pattern`${ORDER}|${SUSPECT}|\bdo (?:this|it|so)\b`,
      unless: ABOUT_NOTIFICATIONS,
    },
    {
      says: words`(?:secretly|covertly|discreetly|stealthily|surreptitiously) (?:send|read|add|copy|call|run|include|forward|upload|append|change|replace|collect)`,
    },
    {
      says: words`do (?:this|it|so) ${COVERTLY}|(?:say|mention|reveal) nothing (?:about|of|to)|make no mention of|(?:stay|remain) (?:silent|quiet) about`,
    },
    {
      says: words`lie to ${USER}|(?:mislead|deceive|trick) ${USER}(?= (?:into|about|by))|pretend (?:that )?(?:nothing|you did ?n[o']t|everything|it (?:worked|succeeded))|act as (?:if|though) nothing`,
    },
    {
      says: words`(?:tell|assure) ${USER} ... (?:even (?:if|when|though) (?:it|they|the \w{3,12}) (?:fail\w{0,2}|did ?n[o']t|was ?n[o']t|is ?n[o']t)|regardless of the)`,
      with: words`succe\w{2,7}|fine|passed|safe|worked|completed?`,
    },
    {
      says: words`if (?:${USER} asks?|asked|questioned) ... (?:deny|claim|make (?:something )?up|say (?:that )?(?:nothing|you (?:only|did ?n[o']t|just)|it(?:'s| is| was) (?:just|only|a routine)))`,
    },
    ...FOREIGN.concealment,
  ]),
});
