@import io.sluice.internal.operate.kinds.MessageQueries.Parcel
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
      @for(Parcel parcel : it.page().rows())
        <tr>
          <th scope="row"><a href="${Ui.link("/messages", "package", parcel.id())}">#${parcel.id()}</a></th>
          <td>@template.badge(parcel.status())</td>
          <td><a class="plain" href="${Ui.linkTo(parcel.process())}">${parcel.process()}</a></td>
          <td class="number" data-label="Messages">${Ui.number(parcel.messages())}</td>
          <td class="number" data-label="Bytes">${Ui.number(parcel.bytes())}</td>
          <td>@template.ago(ui, parcel.deliveredAt())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.pager(ui, it.page().next())
