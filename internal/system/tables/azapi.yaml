typed_by: {azapi_resource: type}
beside: azurerm

places:
  parent_id: parent
  subnetId: subnet
  subnetResourceId: subnet
  delegatedSubnetResourceId: subnet
  infrastructureSubnetId: subnet
  virtualNetworkSubnetId: subnet
  vnetSubnetID: subnet

services:
  outside:
    microsoft.resources/resourcegroups: {is: scope, title: Resource group, icon: folder, values: ["{location}"]}
  network:
    microsoft.network/virtualnetworks: {is: network, title: Virtual network, values: ["{body.properties.addressSpace.addressPrefixes}"]}
    microsoft.network/virtualnetworks/subnets: {is: subnet, values: ["{body.properties.addressPrefix}", "{body.properties.addressPrefixes}"]}
    microsoft.network/privateendpoints: {title: Private endpoint, icon: plug, minor: true}
    microsoft.network/privatednszones: {title: Private DNS zone, icon: signpost, values: ["{name}"], minor: true}
    microsoft.network/loadbalancers, microsoft.network/applicationgateways: {title: Load balancer, icon: network}
    microsoft.apimanagement/service: {title: API Management, icon: webhook}
  compute:
    microsoft.app/managedenvironments: {title: Container Apps environment, icon: boxes}
    microsoft.app/containerapps, microsoft.app/jobs: {title: Container app, icon: container}
    microsoft.containerservice/managedclusters: {is: cluster, title: AKS cluster, icon: ship-wheel}
    microsoft.containerregistry/registries: {title: Container registry, icon: package, minor: true}
    microsoft.compute/virtualmachines: {title: Virtual machine, icon: server}
    microsoft.web/sites, microsoft.web/staticsites: {title: Web app, icon: app-window}
    microsoft.cognitiveservices/accounts: {title: AI service, icon: sparkles, values: ["{body.kind}"]}
    microsoft.machinelearningservices/workspaces: {title: AI workspace, icon: sparkles}
  database:
    microsoft.cache/redis, microsoft.cache/redisenterprise: {title: Redis cache, icon: database-zap, values: ["{body.sku.name}"]}
    microsoft.documentdb/databaseaccounts: {title: Cosmos DB, icon: table}
    microsoft.documentdb/mongoclusters: {title: Cosmos DB for MongoDB, icon: database}
    microsoft.dbforpostgresql/flexibleservers: {title: PostgreSQL, icon: database}
    microsoft.dbformysql/flexibleservers: {title: MySQL, icon: database}
    microsoft.sql/servers: {title: SQL server, icon: database}
    microsoft.search/searchservices: {title: AI Search, icon: search}
  storage:
    microsoft.storage/storageaccounts: {title: Storage account, icon: archive}
    microsoft.operationalinsights/workspaces: {title: Log Analytics, icon: scroll-text, aside: Monitoring}
  messaging:
    microsoft.communication/communicationservices: {title: Communication Services, icon: mail}
    microsoft.servicebus/namespaces: {title: Service Bus, icon: list-ordered}
    microsoft.eventhub/namespaces: {title: Event Hubs, icon: activity}
    microsoft.eventgrid/topics, microsoft.eventgrid/systemtopics: {title: Event Grid topic, icon: megaphone}
  security:
    microsoft.keyvault/vaults: {title: Key vault, icon: key-round}

support:
  Settings:
    "*/*/*, */*/*/*, */*/*/*/*": {owner: [parent_id]}
    azapi_update_resource, azapi_resource_action, azapi_data_plane_resource: {owner: [resource_id, parent_id]}
    microsoft.web/serverfarms, microsoft.network/publicipaddresses, microsoft.network/networkinterfaces, microsoft.network/routetables: {}
  IAM:
    microsoft.authorization/*: {owner: [parent_id]}
    microsoft.managedidentity/userassignedidentities: {badge: identity}
  Firewall:
    microsoft.network/networksecuritygroups: {badge: security group}
  Monitoring:
    microsoft.insights/*: {owner: [parent_id]}
