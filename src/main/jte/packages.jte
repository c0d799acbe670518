@import io.sluice.internal.operate.kinds.MessageQueries.DeliveredPackage
@param MessagePages.PackageList it
@param Ui ui
@template.messageHead(ui, "Packages")
<form class="filters" action="/packages">@template.choice(ui, "process", "All processes", it.processes())<noscript><button>Show</button></noscript></form>
<section class="card">
  @if(it.page().rows().isEmpty())
    @template.empty("messages", "No package has been delivered", "A package leaves when it is full, or when its first message has waited long enough.")
  @else
    <table>
      <thead><tr><th>Package</th><th>Status</th><th>Process</th><th class="number">Messages</th><th class="number">Bytes</th><th>Delivered</th></tr></thead>
      <tbody>
      @for(DeliveredPackage delivered : it.page().rows())
        <tr>
          <th scope="row"><a href="${Ui.link("/messages", "package", delivered.id())}">#${delivered.id()}</a></th>
          <td>@template.badge(delivered.status())</td>
          <td><a class="plain" href="${Ui.linkTo(delivered.process())}">${delivered.process()}</a></td>
          <td class="number" data-label="Messages">${Ui.number(delivered.messages())}</td>
          <td class="number" data-label="Bytes">${Ui.number(delivered.bytes())}</td>
          <td>@template.ago(ui, delivered.deliveredAt())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.pager(ui, it.page().next())
