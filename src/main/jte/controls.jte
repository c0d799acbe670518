@param Ui ui
@param ProcessRow row
@if(row.definition() != null)
  <form class="actions" method="post" action="${Ui.linkTo(row.name())}/trigger">
    @template.proof(ui)
    <button class="small" aria-label="Trigger ${row.name()}">Trigger</button>
  </form>
@endif
