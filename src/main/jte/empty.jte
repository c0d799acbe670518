@param String icon
@param String title
@param String advice
<div class="empty">@template.icon(icon)<strong>${title}</strong><p>${advice}</p></div>
